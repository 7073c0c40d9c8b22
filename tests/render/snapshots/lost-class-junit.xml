<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="1" errors="0" skipped="0" name="unconfuse">
  <testsuite tests="2" failures="1" errors="0" skipped="0" name="Classifier report" timestamp="2020-01-02T00:00:00" time="0">
    <properties>
      <property name="status" value="critical" />
      <property name="verdict" value="Accuracy rose, but “new” stopped finding “legal”." />
      <property name="next_step" value="Keep “old”." />
    </properties>
    <testcase classname="old" name="Recall of “legal” must be at least 70.0%" time="0">
      <system-out>Recall of “legal” is 90.0%.</system-out>
    </testcase>
    <testcase classname="new" name="Recall of “legal” must be at least 70.0%" time="0">
      <failure message="Recall of “legal” is 0%, short of the required 70.0%.">Recall of “legal” is 0%, short of the required 70.0%.</failure>
    </testcase>
  </testsuite>
</testsuites>
