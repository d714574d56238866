# A robot meets one building at a time. The paper interleaves them.
format: 1
title: Building by building
benchmark: reverie
split: val_unseen
by_building: true
orders: 5
methods:
  - {name: Frozen, adapt: none, orders: 1}
  - {name: Tent, adapt: tent}
  - {name: FSTTA, adapt: fstta}
  - {name: FSTTA-robust, adapt: fstta-robust}
