version: 1
memory-budget: 64 MiB
deviations:
  - rule: numbers.float-atomic # a comment
    file: &name "lanes.cpp"
    function: 'accumulate'
    reason: >
      The sum is only
      displayed.
