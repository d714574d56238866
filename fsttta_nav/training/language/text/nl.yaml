# Dutch.
common: 3* keuken | 2* slaapkamer | 2* badkamer | 2* woonkamer | gang | garage | lift | trap | hal | wc | vergaderzaal | receptie | bank | tafel | stoel | deur | koelkast | lamp | plant | spiegel | televisie | wasmachine | gootsteen | kast | printer | prullenbak
neuter: toilet | kantoor | balkon | magazijn | bed | raam | bureau | schilderij | bad | fornuis | aanrecht
where: (naast|bij|achter|onder|in|op|tegenover) (de <common>|het <neuter>) | met de blauwe kussens
the: 4* de ~(rode|witte|grote|kleine|houten|||||||) <common> <where?25> | 2* het ~(groene|zwarte|||||) <neuter> <where?25> | een ~<common> | ~mijn sleutels
hello: (robot|hé|hallo|oké|nou|alsjeblieft) (,|)
bye: (,|) (alsjeblieft|alstublieft|dank je|graag) | nu
go: 5* (ga|ga|rij|rijd|loop|breng me|ga terug|ga even) naar [target <the>] | 3* (zoek|vind|zoek naar) [target <the>]
find: |
  8* <go> | 2* (kun je|wil je|kunt u|ik wil) (naar [target <the>] (gaan|rijden)|[target <the>] (zoeken|vinden)) | 2* (waar is|waar staat|ik zoek) [target <the>] | [skip (haal|pak) [target <the>]] | (stop|wacht) bij [target <the>]
bare: |
  [target (<common>|<neuter>)] | (naar|) [target <the>]
length: 5* <count> meter | een (meter|stap|stukje|halve meter) | <tens> centimeter
motion: |
  3* [forward (ga|rij|rijd|) <length> (vooruit|naar voren|rechtdoor)] | 2* [backward (ga|rij|) <length> (achteruit|naar achteren|terug)]
  4* [turn (draai (<angles> graden|) (naar links|naar rechts|linksom|rechtsom)|sla (linksaf|rechtsaf)|ga (linksaf|rechtsaf))] | [turn (draai je om|keer om)]
wait: |
  [wait wacht (<tens> seconden|<count> minuten|een minuut)]
back: |
  [return (kom (weer|hier|) terug|ga terug (naar het begin|)|keer terug)]
explore: |
  [explore (verken (het huis|het gebouw)|maak een kaart van de verdieping)]
naming: (dit is|hier is|noem deze plek|onthoud deze plek als) [name (de <common>|het <neuter>|<common>)]
then: en | (,|en) dan | (,|en) daarna | en vervolgens
later_step: 6* <step> | 3* <back> | 2* naar [target <the>]
reordered: voordat je naar [target <the>] gaat , [early <step>] | <go> , maar [first ga eerst naar [target <the>]] | <go> nadat je [early [target <the>] hebt gevonden] | ga eerst naar [target <the>] <then> <later_step>
prohibit: 2* (ga|rij|kom) (niet|nooit) (naar|in|door) [avoid <the>] | ga [avoid <the>] niet in | 2* (vermijd|blijf uit|blijf weg van) [avoid <the>] | [avoid <the>] is verboden terrein
but: (,|) maar | en
without: zonder door [avoid <the>] te gaan | maar niet via [avoid <the>]
need: 4* (ik moet|ik wil|ik wil graag|waar kan ik) (mijn handen wassen|douchen|slapen|koken|tv kijken|de was doen|zitten|iets drinken|dit weggooien|plassen) | ik heb (honger|dorst) | ik ben moe
talk: |
  3* ik (hou van|haat|studeer) (films|voetbal|geschiedenis|lezen) | 3* ik ben (leraar|blij|niet zeker) | 3* ik heb (veel vrienden|een vraag|twee kinderen) | 3* wat betekent <word>
  dank je wel | bedankt | goedemorgen | doei | ja | nee | goed gedaan | hoe gaat het | hoe heet je | hoe laat is het | ik weet het niet | lekker weer vandaag | mijn broer werkt in Utrecht | de wedstrijd was saai | ik moet mijn moeder bellen | dat is een goed idee | hou je van muziek | wat is liefde | niet stoppen | geen zorgen | je bent traag
  2* <the> is (erg|) (mooi|nieuw|lelijk) | 2* ik (was gisteren in|ging gisteren naar) <the> | 2* ik (hou van|kocht) <the>
chore: speel muziek | vertel een mop | doe het licht (aan|uit) | bel mijn moeder | zet koffie | volg mij | kom hier
halt: stop met (rijden|zoeken) | annuleer de opdracht | (kun je|je moet) stoppen | blijf waar je bent | pas op , stop
hold: wacht (een momentje|op mij|tot ik terug ben) | neem even pauze | een ogenblik
go_on: je (mag|kunt) (verder|doorgaan) | hervat de opdracht | ga door met zoeken
leg: loop (langs|door) <the> | verlaat <the> | volg de gang | ga de trap (op|af) | sla (linksaf|rechtsaf) bij <the> | neem de tweede deur (links|rechts)
end: (stop|wacht) (bij <the>|voor <the>|daar)
room_and_job: ga naar [target <the>] en ([skip (open|pak|poets) [detail <the>]]|(controleer|zoek) [detail <the>])
