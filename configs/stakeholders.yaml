# An email with a brief attached, and a model card.
title: Tumour screening
output: ../reports/stakeholders
formats: [pdf, email, card]
audience: stakeholder
noun: biopsies
email:
  from: Model reports <reports@example.com>
  to: [screening@example.com]
branding:
  accent: '#0b6b6b'
  footer: An example, not for clinical use
card:
  task: tabular-classification
  dataset: Breast Cancer Wisconsin (Diagnostic)
  intended_use: To show what a card looks like. **Not** for diagnosis.
  training_data: |
    The same 569 biopsies, by five-fold cross-validation: each prediction comes from a model that did not see it.
  limits: All biopsies come from one data set, so the results say nothing about other clinics.
defaults:
  descriptions: {malignant: malignant tumours, benign: benign growths}
  slices: [radius]
experiments:
  - name: Naive Bayes
    predictions: data/tumours_bayes.csv
    card: {model_details: Gaussian naive Bayes on 30 measurements of cell nuclei.}
  - name: Logistic regression
    predictions: data/tumours_logistic.csv
    card: {model_details: Logistic regression on 30 standardised measurements of cell nuclei.}
