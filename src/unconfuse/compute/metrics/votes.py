"""The metric of a case that was answered several times."""

from unconfuse.compute.inference.estimators.votes import MajorityVote, was_answered_often
from unconfuse.compute.metrics.record import Metric, any_task
from unconfuse.compute.metrics.yardsticks import always_largest

MAJORITY_VOTE = Metric(
    id="majority_vote_accuracy",
    name="Majority-vote accuracy",
    question="How often is a group's commonest answer right?",
    formula="groups whose commonest answer is right over groups",
    use_when="each case is answered three times or more, and the answers could be put to a vote",
    estimator=MajorityVote(),
    applies=was_answered_often,
    leads=any_task,
    yardstick=always_largest,
)
