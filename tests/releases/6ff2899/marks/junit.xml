<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Lab 1" tests="6" failures="5" errors="0" skipped="0">
  <testsuite name="absent" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="absent" name="ring">
      <properties>
        <property name="points" value="0"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
      <failure type="missing" message="No file named ring.cu was handed in."/>
    </testcase>
  </testsuite>
  <testsuite name="broken" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="broken" name="ring">
      <properties>
        <property name="points" value="0"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
      <failure type="fail" message="compile-error, line 8: identifier &quot;t&quot; is undefined"/>
    </testcase>
  </testsuite>
  <testsuite name="partial" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="partial" name="ring">
      <properties>
        <property name="points" value="2.5"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
      <failure type="partial" message="shared-race, line 9: Thread 0 writes last, and so does thread 1, in no set order."/>
    </testcase>
  </testsuite>
  <testsuite name="racy" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="racy" name="ring">
      <properties>
        <property name="points" value="0"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
      <failure type="fail" message="shared-race, line 8: Thread 0 reads ring[1], which thread 1 writes, in no set order."/>
    </testcase>
  </testsuite>
  <testsuite name="right" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="right" name="ring">
      <properties>
        <property name="points" value="10"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
    </testcase>
  </testsuite>
  <testsuite name="wrong" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="wrong" name="ring">
      <properties>
        <property name="points" value="0"/>
        <property name="max_points" value="10"/>
        <property name="review" value="false"/>
      </properties>
      <failure type="fail" message="wrong-result: In case &quot;64 values&quot;, data[0] is 695, but should be 677. 64 of its 64 values are wrong."/>
    </testcase>
  </testsuite>
</testsuites>
