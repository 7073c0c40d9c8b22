# A real model on a survey that ships with statsmodels. See data/README.md.
title: Who will vote for Dole?
output: ../reports/voters
noun: [voter, voters]
experiments:
  - name: Logistic regression
    predictions: data/voters.csv
    positive: Dole
    explain: true
    mistakes: 200
    show: [politics, party, age]
