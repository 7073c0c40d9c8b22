# The history folder was written by format 2. Never regenerate it: later releases must open it as it is.
history: history
formats: []
noun: tickets
experiments:
  - {name: scored, predictions: scored.csv, slices: [site], costs: {false_negative: 5, false_positive: 1}, prevalence: 5%}
  - {name: seeded, predictions: seeded.csv, ordered: true}
  - {name: tags, predictions: tags.csv, task: multilabel}
gates:
  - {metric: accuracy, max_drop: 0.5}
