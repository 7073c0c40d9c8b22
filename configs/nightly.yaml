# A nightly job with a history and gates. two_weeks.py writes its predictions and builds fourteen nights.
title: Ticket routing, nightly
output: ../reports/nightly/latest
history: ../reports/nightly/history
formats: [html, markdown, junit]
experiments:
  - name: router
    predictions: ../reports/nightly/predictions.csv
gates:
  - {finding: critical}
  - {metric: recall, class: legal, min: 70%}
  - {metric: macro_f1, max_drop: 0.02}
