# The history folder was written by format 1. Never regenerate it: later releases must open it as it is.
history: history
formats: []
noun: tickets
experiments:
  - {name: scored, predictions: scored.csv, slices: [site], costs: {false_negative: 5, false_positive: 1}, prevalence: 5%}
  - {name: plain, predictions: plain.csv, mistakes: 2, quiz: true, card: {intended_use: Testing.}}
  - {name: tags, predictions: tags.csv, task: multilabel}
gates:
  - {metric: accuracy, max_drop: 0.5}
