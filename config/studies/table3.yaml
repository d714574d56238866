# Table 3 of the FSTTA paper. The figures under `paper` are DUET's.
format: 1
title: Forgetting
benchmark: reverie
split: val_seen
orders: 5
methods:
  - {name: Frozen, adapt: none, orders: 1, paper: {sr: 71.15, spl: 63.94}}
  - {name: Seen only, adapt: fstta, paper: {sr: 75.48, spl: 65.84}}
  - {name: Unseen then frozen, adapt: fstta,
     first_adapt_on: val_unseen, then_freeze: true, paper: {sr: 71.78, spl: 64.18}}
  - {name: Unseen then seen, adapt: fstta, first_adapt_on: val_unseen, paper: {sr: 74.12, spl: 65.53}}
