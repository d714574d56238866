# Table 4 of the FSTTA paper. The figures under `paper` are DUET's.
format: 1
title: Seen and unseen buildings in one stream
benchmark: reverie
split: val_seen+val_unseen
orders: 5
methods:
  - {name: Frozen, adapt: none, orders: 1, paper: {sr: 57.49, spl: 45.66}}
  - {name: Tent, adapt: tent, paper: {sr: 54.86, spl: 41.9}}
  - {name: EATA, adapt: eata, paper: {sr: 57.31, spl: 44.59}}
  - {name: SAR, adapt: sar, paper: {sr: 57.8, spl: 44.72}}
  - {name: FSTTA, adapt: fstta, paper: {sr: 60.23, spl: 47.96}}
