package launch

import (
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/tools/record"
)

// record has every bot recorded, if BOT_RECORD_DIR is set.
// The caller must call finish once the bots are done.
func (p *Plan) record() (finish func(), err error) {
	dir, maxBytes := string(p.settings.RecordDir), int64(p.settings.RecordMB)*1e6
	if dir == "" {
		return func() {}, nil
	}
	recorder, err := record.NewRecorder(record.Options{Dir: dir, MaxBytes: maxBytes, Logger: p.log})
	if err != nil {
		return nil, config.Blame("BOT_RECORD_DIR", err)
	}
	p.log.Info("recording the bots", "dir", dir)
	p.Attach(func(bot Bot) Tap {
		tape := recorder.Start(record.Header{
			Bot: bot.Name, Seed: bot.Seed, Skill: record.Skill(bot.Skill), Pair: bot.Pair,
			Brain: bot.Brain.Name(), Source: string(bot.Brain.Source()),
		})
		return Tap{Wrap: tape.Wrap, Close: tape.Close}
	})
	return func() {
		if err := recorder.Close(); err != nil {
			p.log.Warn("some recordings are cut off", "reason", err)
		}
	}, nil
}
