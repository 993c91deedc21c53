package engine

// reportFigures passes on the game's own figures that have changed. One that
// has no value just now, as while the bot is dead, keeps its last.
func (s *Session) reportFigures() {
	for i, figure := range s.binding.Figures {
		number := s.eval.numberIfPresent(figure.Value)
		if number.Present && number != s.figures[i] && s.options.Figure != nil {
			s.figures[i] = number
			s.options.Figure(figure.Name, number.Value)
		}
	}
}
