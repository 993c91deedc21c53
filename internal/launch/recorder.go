package launch

import (
	"github.com/squadmate/squadmate/internal/config"
	"github.com/squadmate/squadmate/internal/record"
)

// Record has every bot of a plan recorded in dir, in files of at most maxBytes.
// The caller must call finish once the bots are done.
func (p *Plan) Record(dir string, maxBytes int64) (finish func(), err error) {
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
