# Words that halt the robot though more follows them. `words.py` explains the notation.
# A verb that ends whatever is named after it: "stop turning", "cancel the trip".
ending: |
  stop, halt, cancel, abort, quit, cease, terminate, abandon, discontinue, call off, give up, enough, no more, whoa, woah
  (dont|do not) bother(?= \w+ing| with| to)
  stopp, stoppe, (hor|horen sie)( bitte| sofort| jetzt| mal| endlich)* auf, brich, schluss mit, storniere
  (deja|deje|dejen|para|pare|deixe|deixa|chega) de, deten, detente, cancela, cancele, anula, aborta, basta
  arrete, arretez, cesse, cessez, annule, annulez, smetti, smettila, smetta, fermati, annulla, interrompi
  (hou|houd) op, annuleer, стоп, стой, перестань(те)?, прекрати(те)?, хватит, отмени(те)?, останови
  停 止, 取 消, 别 再, 不 要 再, 中 止
# In these the verb comes last.
closing: |
  (や め|止 め|中 止 し|キ ャ ン セ ル し|取 り 消 し) (て|ろ)( く だ さ い| く れ)?, キ ャ ン セ ル, 中 止, abbrechen, aufhoren, annuleren
# After an ending verb these say where, when or for how long to stop.
place_or_time: |
  at(?! once), by, in(?! the name| your tracks), inside, on(?! the spot), near, next, beside, outside, behind, between, under
  when, once, after, before(?! you (hit|crash|fall|break)), for (\d+|\w+ (seconds|minutes)), over (at|by), off at
  am, an, bei, beim, vor, im, neben, bij, naast, voor, en, junto, frente, devant, dans, pres, a, au
  toi (devant|dans|pres|a|au), vous (devant|dans|pres|a|au), al, alla, all\w+, nel, nella, davanti, vicino, verso, у, возле, перед
# Before an ending verb these make it no order to halt now.
not_now: |
  dont, not, never, cant, wont, and, then, bus, next, rest, pit, kind, good, nice, non, ne, no, nicht, niet, nao, не
  und, dann, y, luego, et, puis, e, poi, en, и
warning: |
  (youre|you are|its|it is|hes)( \w+ly| just)? (going to|gonna|about to) (hit|crash|collide|run (over|into)|bump|knock|fall|tip|smash|break|hurt|crush)
  (youll|you will|itll) (hit|crash|collide|run (over|into)|bump|knock|fall|tip|smash|break|hurt|crush)
  watch out, look out(?! for (a|an|any) ), beware, mind (the|my|that|your), (be )?careful (of|with)
  (dont|do not) (hit|crash|run over|bump|knock), (youre|you are) too close, (\w+ ){0,5}(is|are)( \w+)? (under|round|around) (your|the) wheels?
  vorsicht, achtung, pass auf, cuidado, (te )?vas a (chocar|caer), attention, tu vas (tomber|heurter|percuter)
  attento, attenzione, (voce )?vai (bater|cair), pas op, kijk uit, осторожно, 小 心, 当 心, 危 な い
# An exclamation of one clause that opens with one of these points at a danger.
pointing: |
  theres, there (is|are), da (ist|sind|kommt|liegt|steht), hay, il y a, ce(?= un| una), ci sono, tem(?= um| uma), (er|daar) (is|ligt|staat), там, 前 面 有, 后 面 有
  (the|that|this|those|these|its|thats)( \w+){0,4} (broken|blocked|slippery|wet|dangerous|unsafe|too (steep|narrow)|on fire|in (the|your) way)$
# At the end of a text these take it back. A plain "stop" there may be the end of a route.
retraction: |
  no stop, wait stop, actually stop, stop stop, cancel( that| it)?, scratch that, never ?mind, forget (it|that), just kidding
  (no|actually|wait) dont, nein stopp, non arrete, no para
