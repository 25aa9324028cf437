

adrenaline:
  label: adrenaline
  hints: [adrenaline, epinephrine, epi]
  kind: drug
  phrases:
    - epis|eppy|epy|eppie|epie|eppi|effie
    - auto injector
    - autoinjector
    - 1 in 1000|10000
    - epine|epin|epicin
    - epic number|is|has|given
    - of|second|third|another epic
  sounds: [adrenaline, epinephrine, epipen, epi]
  decoys:
    - noradrenalin*
    - nor adrenalin*|epi|epinephrine
    - norepi*
    - adrenaline|epi|epinephrine infusion|drip|gtt|neb|nebs|rush|junkie
    - racemic|nebuli* epi|epinephrine|adrenaline
    - infusion of adrenaline|epinephrine|epi
    - my adrenaline
    - adrenal

amiodarone:
  label: amiodarone
  hints: [amiodarone, amio]
  kind: drug
  phrases: [amios|ammio|amyo|ameo, ammy|amy o|oh]
  sounds: [amiodarone, cordarone, nexterone, amio]

atropine:
  label: atropine
  hints: [atropine]
  kind: drug
  sounds: [atropine]
  decoys: [atropine eye]

naloxone:
  label: naloxone
  hints: [naloxone, Narcan]
  kind: drug
  merge_s: 50
  phrases:
    - reversal agent
    - no lock|locks zone|own
    - no loxone
    - nor|narrow|nar can
  sounds: [naloxone, narcan]
  decoys: [naloxone|narcan infusion|drip]

salbutamol:
  label: salbutamol
  hints: [salbutamol, albuterol]
  kind: drug
  merge_s: 240
  phrases:
    - neb|nebs|nebuliser*|nebulizer*
    - bronchodilator*
    - breathing treatment
    - nebule|nebules|nebbing
    - blue inhaler|puffer
  sounds: [salbutamol, albuterol, ventolin, duoneb, nebuliser]
  decoys: [adrenaline|epi|epinephrine|saline|ipratropium|atrovent (<n>) (mg|mcg|micrograms) neb*, nebulised|nebulized adrenaline|epi*|saline|ipratropium|atrovent]

steroid:
  label: steroid
  hints: [hydrocortisone]
  kind: drug
  merge_s: 600
  phrases:
    - steroid*
    - corticosteroid*
    - <n> (mg|milligrams) of dex
    - dex <n>|is
    - ^ dex $
    - dexa methadone|methasone
  sounds: [hydrocortisone, dexamethasone, methylprednisolone, prednisolone, solumedrol, solucortef,
    decadron, steroids]
  decoys: [non steroid*]

antihistamine:
  label: antihistamine
  hints: [diphenhydramine, Benadryl]
  kind: drug
  merge_s: 600
  phrases:
    - antihistamine*
    - anti histamine*
    - h 1 blocker*
  sounds: [antihistamine, chlorphenamine, diphenhydramine, piriton, benadryl, cetirizine,
    loratadine]
  decoys: [histamine]

fluids:
  label: crystalloid
  drug: crystalloid
  hints: [saline, Hartmann's]
  kind: drug
  merge_s: 150
  phrases:
    - fluid|fluids
    - colloid*
    - lr
    - ns
    - plasma light|lite
    - <n> litre|liter|litres|liters|ml|mils|cc bolus
    - second|another|first|next litre|liter is|has|going|running|up|of
    - hang*|hung|bolus|squeez* ~ (<n>) litre|liter
    - ^ (the) bolus is|has|going|running|started
    - n s
    - normal sailing
    - a|no|another|the|second|first bolus
    - bolus him|her
    - give|run|put|get|start ~ (up) 1|2 litre|liter|litres|liters $
    - lactated ringer*|wringer*
    - wringers
    - <250-2000> (ml) bolus
    - bolus <250-2000>
    - litre|liter|ml|mls|mils of 0.9
    - crystal lloyd
  sounds: [crystalloid, saline, hartmanns, plasmalyte]
  decoys:
    - saline flush*
    - flush* ... saline
    - flush* with <n> ml|mls|mils|cc of saline
    - in|to|into <n> ml|mls|mils|cc (of) (normal) saline
    - full of fluid
    - fluid in|on his|her|the lungs|chest|belly|abdomen|legs|ankles
    - fairly|very|quite|bit|pretty|free|spinal|amniotic|pleural|body|bodily|cleaning|washer|brake fluid
    - situation is fluid
    - dead ringer
    - fluid ... floor|sheets|carpet
    - litre|liter of oxygen|blood|urine|water|dextrose|glucose|milk
    - bolus of dextrose|glucose|amio|amiodarone|adrenaline|epi*|atropine|propofol|morphine|insulin|naloxone|narcan|d
    - dextrose|glucose|amio|amiodarone|nexterone|cordarone|adrenaline|epi*|atropine|propofol|morphine|insulin|naloxone|narcan|pca|mg|milligram*|iv|slow|food bolus
    - fluid balance|chart|overload|status|situation|leak*
    - fluid level*

glucose:
  label: glucose
  hints: [dextrose]
  kind: drug
  merge_s: 180
  phrases:
    - d|dee 50|10|25|20|5 (w)
    - glucose|dextrose <n> percent|g|grams|ml|mls|mils
    - percent glucose|sugar
    - iv|oral|intravenous sugar|glucose
    - glucose gel|tablets|tabs|drink|infusion|bolus
    - give|giving|gave|given him|her (some) glucose|sugar
    - ml|mls|mils|cc of 10|20|50 percent
    - glucopaste
    - dextro tabs|tablets
    - juice|lemonade
    - 50|25 (ml|mls|mils) of 50
  sounds: [dextrose, glucose, glucogel]
  decoys: [glucose intoleran*|tolerance]

glucose_check:
  label: blood glucose check
  kind: measurement
  merge_s: 45
  reading:
    finding: hypoglycaemia
    ranges:  # with no unit, 18 to 35 is a low mg/dL or a high mmol/L
      aha: [[0, 4], [18, 70]]
      erc: [[0, 4], [36, 70]]
    by_unit: {mg: [[0, 70]], milligram: [[0, 70]], mmol: [[0, 4]], millimol: [[0, 4]]}
  phrases:
    - blood|capillary|bedside|care sugar*|shugar|glucose
    - bm|bms|cbg|bgl|bg|bsl|fsbg
    - fingerstick*|fingerprick*|accucheck|accuchek|glucometer|dextrostick
    - finger stick*|prick*
    - accu|acu|accue check|chek
    - d|dextro stick
    - glucose|sugar meter|check*|level*|reading*|test*|machine
    - check*|recheck*|test*|measur*|retest* ~ (own) glucose|sugar|sugars
    - his|her|patient|patients (is) glucose|sugar|sugars
    - a|another|repeat glucose|sugar $
    - a|another|repeat sugar
    - a glucose on|check*|please|now|done|yet|too|as
    - what is|was the glucose|sugar
    - ^ sugars
    - prick* his|her finger
    - chemstrip|dexi|dextrostix|lancet
    - chem|dex strip|stick
    - the|next|repeat|that sugar
    - do|get ~ sugar|sugars
    - bgls|cbgs|bsls
    - forget the glucose|sugar
    - finger prick|stick glucose|sugar
    - fingerstick|fingerprick glucose|sugar
    - sugar is|has not
    - on the meter
    - no sugar|glucose done|checked|taken|yet
  stated:
    - glucose|sugar|sugars (is|was|of|reads|reading|at|says) (only|now|just|still|about) <n>
    - glucose|sugar|sugars (is|are|was|has) low|high|normal|fine|okay|ok|good|back|up|down|only|come|came|dropped|very|really|still|critically
    - meter is|says|reads|reading|shows ... <n>|lo|low
  sounds: [sugar, glucometer, fingerstick]
  decoys:
    - sugar|sugars in ~ tea|coffee
    - sugar|sugars daddy|free|lump*|cube*
    - glucose|sugar is up and running
    - glucose (is|was) <n> percent|g|grams|ml|mls|mils
    - glucose is still running|going|infusing
    - his|her glucose infusion|drip|bolus
    - had a bm

oxygen:
  label: oxygen
  hints: ["Non-rebreather on, 15 litres."]
  phrases:
    - oxygen
    - nonrebreath*
    - non rebreath*
    - non re breath*
    - nrb
    - rebreather
    - reservoir mask|bag
    - nasal cannula*|specs|prongs
    - high flow
    - fio 2
    - venturi|hudson|trauma mask
    - <n> litres|liters|l via|by|through|per|nasal|on|face
    - some o is
    - on|to <n> litres|liters $
    - mask is on
    - optiflow|hfnc
    - simple mask
    - venturi
    - on|to (a) 100 percent $
    - the o is on
  sounds: [oxygen, rebreather]
  decoys:
    - oxygen away $
    - oxygen level*|probe|tank is empty
    - oxygen is|of|at <50-99>
    - <n> litres|liters|l through ~ iv|line|cannula
  stated: [^ on <1-15> litres|liters]

bag_mask:
  label: bag-mask ventilation
  hints: [I'm bagging.]
  phrases:
    - bvm|ambu|ambubag|bagging|bagged|bmv
    - am boo|bu
    - bag (valve) mask*
    - bag and mask
    - bag valve
    - bag him|her|them
    - bag the|this patient
    - to|can|and|please|will|you|not|us bag $
    - ventilate|ventilating|ventilated|ventilation|ventilations
    - breath|breaths with|via|using|by ~ bag
    - squeez* the bag
    - breathe|breathing for him|her
    - assist* ~ breathing|breaths|respirations
    - self inflating bag
    - pocket mask
    - waters circuit
    - laerdal|resus|mapleson bag|circuit
    - to bag with|now|for
    - am|is|are on the bag
    - bag in him|her
    - resuscitator
    - not bag
    - to bag against|through
    - am|are|start|still|keep batting|begging|backing him|her $
    - puffs|breaths|squeezes with|on|of the bag
  sounds: [ventilating, ventilate]
  decoys:
    - bag|bagging|bagged up
    - bag her|his clothes|belongings|things|stuff|valuables|jewel*
    - bagging|bagged ~ clothes|belongings|rubbish|trash|sample*|specimen*|linen|laundry|groceries
    - ventilation in|system|shaft
    - room is ventilation
    - well|poorly ventilated room
    - squeez* the bag of
    - fluid*|saline|litre|liter ... squeez* the bag
    - breathing for herself|himself

intubation:
  label: intubation
  inserted: true
  phrases:
    - intubat*|reintubat*
    - tubed
    - tube|tubing him|her|them
    - tube the patient
    - ett|rsi|laryngoscop*|glidescope|bougie|videolaryngoscope
    - et|endotracheal|tracheal|breathing tube
    - endo tracheal (tube)
    - e t tube
    - <5-9> (o|oh|0|half) tube
    - size ... tube
    - tube is|has (not) in|through|gone|going|passed|placed|secure*|confirmed|down|sited
    - ^ tube in|placed|secured|passed|confirmed
    - need|needs|needed|want|wants a tube $
    - pass*|secur* ~ tube
    - put|putting|get|pop|drop ~ tube in|down|ready
    - secur* ~ airway
    - airway (is) secure*
    - definitive|advanced airway
    - small|smaller tube ready
    - lay out ... tube
    - no tube
    - tube is|has
    - the tube now|please|yet|is|has|first
    - cuff is up|inflated
    - airway trolley|cart
    - have|get|need|pass ~ tube and|ready|laid|lubed
    - to tube $
    - in the trachea
    - drop|pass|put|get a tube
    - in tube 8
  stated: [ett|tube (is) at <18-26>, through the cords]
  sounds: [intubate, intubated, intubating, intubation, endotracheal, laryngoscope]
  decoys:
    - ng|nasogastric|chest|feeding|og|peg|blood|test|top|sample|drain tube
    - tube system|station|strike|train
    - tube is delayed|down again
    - extubat*

iv_access:
  label: IV access
  hints: [IV, IM, IV cannula's in.]
  inserted: true
  merge_s: 45
  phrases:
    - cannula*|recannulat*|venflon*|angiocath|ezio
    - iv|io|intravenous|venous|vascular|intraosseous|peripheral|central access|line|lines|catheter|needle|drill
    - an|another|second|new|working|bore|peripheral|no|his|her|humeral|tibial iv|io|ivs
    - ivs
    - ez|easy io
    - ^ iv|io is|has|in|placed|established|started|sited|inserted|obtained|secured|done|please|now
    - iv start
    - <n> gauge|gage
    - <14-24> g in|into|iv|cannula
    - <14-24> in the|his|her left|right|ac|acf|a|hand|forearm|wrist|back|antecub*
    - grey|green|pink|orange in the|his|her left|right|acf|hand|forearm|wrist
    - get|getting|got|need|needs|want|put|putting|start|starting|started|site|siting|sited|place|placed|placing|pop|insert*|establish*|have|has ~ (bore|large|big) line|lines
    - another|second line
    - line|lines is|are (not) in|sited|placed|established|flushing|working|running
    - ^ line in
    - get|getting|got|have|has|need|needs|no|gain*|obtain*|establish*|secur*|some|any|without access
    - access (is) established|obtained|gained|secured|in
    - drill him|her
    - bore line|lines|access
    - no line|lines
    - a|an|another drip in
    - start|put|get|place|need ~ ivy
    - lost|flush*|check*|site|start|replace the iv|io|line
    - a grey|green|pink|orange in
    - intraosseous
    - line him|her
    - can you la
    - a line in|into|please|now|on
    - saline|hep lock
    - io gun|kit
    - got|get|find|found|hit a vein
    - a blue|yellow in the
    - the iv|io
    - large|wide bores
    - <14-24> is in the|his|her left|right
    - for access
    - resited|site|sited|site|put* ~ drip
    - his|her iv|io
    - cannular
  sounds: [cannula, cannulate, venflon, intraosseous]
  decoys:
    - nasal cannula*
    - through|via|down|into ~ (big|other|left|right) cannula|iv|io|line|central|venflon
    - through|via|down ~ <n> gauge
    - iv pole|stand|pump|bag|tubing|push|bolus|dose|fluid*|drug*|antibiotic*|adrenaline|epi*|glucose|dextrose|steroid*|hydrocortisone|saline|infusion|contrast|paracetamol|insulin|morphine
    - access to|code|card|the
    - arterial|art|phone|flat|bottom|finish|fill|picket line
    - line under|of|up|manager|for
    - lines in ~ script
    - the iv|io adrenaline|epi*|amio*|atropine|naloxone|narcan|route|one|steroid*|antihistamine*|benadryl|sugar|bolus
    - is|gone|going in his|her|the cannula|iv|io|line

call_help:
  label: call for help
  phrases:
    - call*|shout*|send*|sent|phon*|ring*|rang|go|yell* (out) for ~ (senior|extra) help|backup|assistance
    - get|getting|fetch|summon*|call* ~ (senior|extra) help|backup|assistance
    - crash|code|arrest|resus|resuscitation|met|emergency|response|outreach|icu team|call|bell|buzzer|button|alarm|cord
    - rapid response
    - code blue|blew
    - 2222|911|999|112
    - call* (a|the|for) code|rapid|met|ambulance|ems|paramedics
    - call* for an ambulance
    - code is|has|was (been) called
    - put|putting ... call out
    - put* out ... call
    - pull*|hit*|press*|push* ~ alarm|buzzer
    - help is|has (been) called|summoned|requested
    - need* ~ (extra|senior) help|hands|backup|assistance in|here|now|please
    - get ~ (extra) hands|people in
    - call*|page|paged|paging|bleep*|phone|phoned|phoning|ring|ringing|rang|rung|get|getting|fetch|alert* ~ (on) (call) anaesthe*|anesthe*|consultant|attending|registrar|reg|senior|icu|itu|intensivist|outreach|intensive
    - outreach|switchboard have|has|are|is
    - call*|page|paged|bleep*|ring|rang|rung|get the team
    - code is|has|was (not) (been) called|activated
    - pull*|hit*|press*|push* ~ red|emergency|call|staff bell|button|cord|assist
    - cardiac arrest call
    - activat* ~ code|ems|emergency|team
    - rung|asked|ask|asks|asking|bleep*|paged|page|paging|holler*|scream* for ~ help|backup|assistance
    - escalat* to
    - get|need|want ~ doctor|medics in|here|now
    - triple 2|0|9
    - call* anyone|anybody|someone|somebody (else) $
    - put* out the call
    - medical emergency team|call
    - help has|is not
    - bleep*|page|paged|call*|ring|phone|fast ~ med|medical|surgical|anaesthetic|duty|senior reg|registrar|resident|doctor|team|sho
    - announc*|call* our|the code
    - help is|has (been) called|summoned|requested|sent
    - anaesthetics|anesthesia|anaesthetist|consultant|reg|registrar|icu has|have|is been
    - pull*|hit*|press* ~ red buzzer|alarm
    - on the phone to ~ consultant|attending|registrar|anaesthetist|icu
    - ambulance|ems|bell|buzzer|alarm has|have|is (been) called|pulled|pressed|rung
    - bleep*|paged|page|call* ~ ... reg|registrar to come
    - call*|bleep*|page|paged cardiology
  stated:
    - help|backup|team|ambulance is|are on ~ way
    - help|backup|ambulance is on its way
    - help|backup is coming
  ordered: [^ help $, i|we need ~ help|backup $, somebody|someone help $]
  decoys: [phone|call the cath lab, icu bed|notes|chart, get|getting help with, senior nurse is]

pads:
  label: defibrillator pads
  hints: [Pads are on.]
  phrases:
    - pads|paddles
    - defib*|pacing|pacer|aed|fib|second|first|other|apical|sternal|anterior|posterior pad|pads
    - ^ pad is|are
    - hook*|connect*|attach* (him|her) (up) to ~ defib*|aed|zoll|lifepak
    - attach*|apply*|applied|connect* ~ defib|defibrillator|aed
    - defib|defibrillator|aed (is) attached|connected|applied
    - defib*|aed|pacing|pacer stickers|electrodes|patches
    - ^ patches are|is on
    - quik|quick combo*
    - pats are|is on
    - combo pad|pads
    - put|stick|place ~ pad on|over|under
    - pad 1|2
  decoys:
    - inco|incontinence|note|mouse|gauze|sanitary|maternity|knee|elbow|heel|heat*|eye|absorbent|chux|prescription|brake|alcohol|prep|bed|writing|shoulder|lily pads

defib_charge:
  label: defibrillator charge
  hints: [Charging.]
  merge_s: 25
  renewed_by: [shock]
  phrases: [charge|charging|charged|precharg*|recharg*]
  sounds: [charging]
  decoys:
    - charge nurse*|sister|card|sheet|rn
    - in|take|takes|taking|took|taken|parking|of|extra|congestion|service|cover|on charge
    - charged with|me|us|for|by
    - charg* ~ phone|battery|batteries|laptop|ipad|tablet|pump|bleep|pager|computer|mobile|car|scanner|patient
    - charging cable|port|point|station|dock|lead
    - phone|battery|batteries|laptop|ipad|tablet|pump|bleep|pager|computer|mobile|car|scanner|radio|torch|atmosphere (is|are|was|needs|need|has) (not|been|on|fully|still) charg*
    - discharg*
    - charge|charging me|us|you
    - watch|phone|ipad|laptop|pump|bleep|pager needs|need a charge
    - charge midwife|doctor|person|medic
    - they charge $

shock:
  label: shock
  hints: [Shock advised.]
  merge_s: 25
  renewed_by: [defib_charge]
  phrases:
    - shock|shocks|shocking|shocked
    - defibrillate*|defibrillating|defibrillation*
    - defib him|her
    - defibbed|defibbing
    - zap|zapped|zapping
    - hit|give|go ... <120-360> joules|j
    - defib now|again|at
  stated:
    - shock|shocks (is) away
    - shock the livered|liver
    - <120-360> (joules|j) (biphasic) delivered
    - <120-360> joules|j going|gone in
    - shock|shocks|shocked|shot|shots|shark|chock|chalk|sock|shop|shack|jock|shuck|stock|shah|shaw (is|to|number) (<n>) (,) delivered|delivery|deliver|deliberate|delivers
  ordered:
    - shock|shocks|shot|shark (is) advised|indicated|recommended
    - press ~ (flashing|orange|red) shock|shot|shark|chalk
    - press ~ flashing|orange button
  absent: [no shock|shot|shark (is) advised|indicated|recommended]
  sounds: [defibrillate, defibrillating, defibrillated]
  decoys:
    - anaphylactic|septic|cardiogenic|hypovol*|haemorrhagic|hemorrhagic|neurogenic|spinal|distributive|obstructive|toxic|insulin|culture|shell|electric|static|nasty|total|real|complete|profound|compensated|into|in|of|clinically shock|shocked
    - shocked that|to|they|how|by|you|when|nobody
    - a|absolutely|pretty|quite|truly|really|so|how|bloody shocking
    - that|it|this|weather|traffic|parking|handwriting|food|service|which|here is|was shocking
    - of|as|what|such|quite a shock
    - shock index|room|state|pack|team|liver|lung
    - shock to ~ system|family|wife
    - defibrillator*
    - synchronised|synchronized|synced|sync|synch (dc) shock* (is) (delivered)
    - am|was|look|looks|looked|looking|feel|seems|so|quite|bit|very|really|pretty|totally|absolutely shocked|shocking
    - heading for|towards shock
    - signs|stage|type|kind|cause|treat*|from (of) shock
    - gave|give me|us ... shock
    - would|will|may|might shock you
    - shocking weather|day|night|traffic|state|news|service
    - was a shock $
    - her|his|the|these|those|your|my ... is|are|was|were (absolutely|really|pretty|just) shocking $

compressions:
  label: chest compressions
  hints: [CPR started., Compressions resumed.]
  merge_s: 604800
  renewed_by: [shock, rhythm_check, pulse_check, rescue_breaths, vf, asystole, pea, rosc]
  phrases:
    - compressions|compressing|cpr
    - chest compression
    - cardiac massage
    - ^ compression is|has|have|started|resumed|ongoing
    - start*|resum*|begin*|continu*|restart* compression
    - back|get|getting|am|is|are|hands|jump|stay|straight|somebody|someone on|onto the|his|her chest
    - pump*|push*|press* on ~ chest
    - lucas|autopulse is on|running|going|attached
    - resume|restart|start|begin|starting|resuming ~ cp|cbr|cpa|ppr|tpr
    - compress $
    - to compress
    - get|getting|back on that chest
    - hands back on
    - am on the chest
    - have got the chest
    - continue|start|resume|at 30 to 2
    - over on the chest
    - get|start|keep pumping
    - next|new compressor
    - do|doing|take|taking the chest $
    - cp (of) our|are
    - sea|see|c pr
    - pump* the chest
    - doing|begin|starting 30 to 2
  stated: [^ on the chest (now) $, ^ back on ~ chest|compressions|cpr $, back pumping]
  sounds: [compressions]
  decoys:
    - cpr training|course|class|certif*|card|recert*|instructor|poster|status
    - compression stocking*|sock*|bandage*|fracture*|device*|dressing*|boot*|sleeve*
    - compressing ~ file*|wound|bleed*|nerve|vein|artery|video
    - pad|pads|leads|electrodes|stethoscope|rash|hives|patch|dots|stickers|scar|sticker (is|are) (back) on ~ chest
    - chest of drawers
  absent: [off the chest]

pacing:
  label: transcutaneous pacing
  phrases:
    - pacing|paced|pacer|tcp
    - pace him|her|them|at|now
    - pace the patient
    - to|us|we|will|not|can|and|then|should|please|could pace
    - ^ pace $
    - pay sing
    - pacing|pacer mode
    - would|could|might|not pace
    - external|transcutaneous|temporary pacemaker
    - start|starting|started pasting|facing|casing|paving him|her at
    - paser
  stated:
    - have|got|good|electrical|mechanical|getting|achieved|with|is capture
    - capture at|achieved|confirmed|obtained
    - is|are|and capturing $
    - ^ capturing
  absent: [no|lost capture, not capturing]
  sounds: [transcutaneous]
  decoys:
    - pacing up|around|about|outside|back|the|in the|like
    - wife|husband|son|daughter|mum|mom|dad|mother|father|family|partner|relative* is|are|has|keeps (been) pacing
    - pace yoursel*|myself|ourselves|things|it
    - fast|slow|well|self paced
    - pacing of
    - pacer spikes|pocket|check|wire*|card

rhythm_check:
  label: rhythm check
  hints: [Checking the rhythm.]
  merge_s: 30
  renewed_by: [shock]
  phrases:
    - rhythm check*|cheque|analysis|assessment
    - rhythm and pulse check*
    - pulse and rhythm check*
    - check*|recheck*|assess*|reassess*|analys*|analyz*|review*|evaluat* ~ (heart|cardiac|underlying) rhythm
    - look* at ~ rhythm
    - see what ~ rhythm
    - see ~ rhythm
    - rhythm (is) (being) checked|assessed|analysed|analyzed
    - ^ analysing|analyzing $
    - analysing|analyzing now|heart
    - aed is analysing|analyzing
    - clear for analysis
    - read*|see|tell|call|confirm*|identify ~ (what) ~ rhythm
    - what rhythm
    - what is the rhythm
    - hit|press|push analyse|analyze
    - analysing|analyzing ... rhythm
    - not|to|and|us|please|you analyse|analyze
    - ^ analyse|analyze
    - pause|stop for (a) rhythm
    - seeing the rhythm
  sounds: [rhythm, analyzing]
  shown_by: [vf, asystole, pea, shockable, non_shockable, organised_rhythm]

pulse_check:
  label: pulse check
  hints: [No carotid pulse.]
  kind: measurement
  merge_s: 20
  phrases:
    - pulse check*|cheque
    - pulse and rhythm check*
    - rhythm and pulse check*
    - check*|recheck*|feel*|felt|palpat*|assess*|find|take|taking|confirm* (for) ~ (central|carotid|femoral|radial) pulse|pulses|pulls|polls|paul|carotid|femoral|radial|output
    - check* ~ rhythm|breathing and ~ pulse
    - finger|fingers|hand on ~ pulse|carotid|femoral
    - feel* at the neck
    - any pulse|output
    - pulse (is) (being) checked
    - check*|feel*|felt|palpat* ... ... pulse
    - feel*|palpat* ~ neck|groin
    - is|was there a pulse
    - ^ (strong|good|weak|no) carotid|femoral|radial
    - if he|she is got an output
    - for a (brachial|central|radial|carotid|femoral) pulse
    - which pulse
  sounds: [carotid, radial, femoral]
  decoys:
    - pulse ox|oximeter|oximetry
    - carotid endarterectomy|stenosis|doppler|scan|massage|sinus
    - femoral line|fracture|nerve|shaft|neck|hernia|access
    - urine output
    - pulse of the
    - feel* ... pulse|pulses|carotid|femoral ... with|during|from compressions|cpr
  stated:
    - pulse feels|is regular|irregular|fast|slow|back
    - finger|fingers on ~ radial|carotid|femoral
    - am on the carotid|femoral

blood_pressure:
  label: blood pressure
  kind: measurement
  merge_s: 20
  reading: {finding: hypotension, ranges: [[20, 90]], child: [[20, 70]]}
  more_readings: [{finding: hypertension, ranges: [[140, 300]]}]
  phrases:
    - blood pressure*|presser
    - bp|nibp|systolic|sbp
    - cycl*|recycl*|run|running|repeat*|rerun|inflat*|hit ~ cuff
    - cuff (is) cycling|inflating|going
    - his|her|patient|patients (is) pressure|pressures
    - a|another|repeat|manual|fresh|new|last|next pressure
    - check*|recheck*|repeat*|what ... (the) pressure
    - blood presher
    - sphyg*
    - blood pressure|bp cuff
    - manual cuff
    - get|take ~ reading
    - cycle|cycling the pressure
  stated:
    - <40-260> over|on <15-160>
    - map is|of|at (only) <n>
    - pressure|pressures|cuff is|was|of|has|says|reads|reading|shows|now|at ... <n>
    - pressure|map <n>
    - <n> systolic
    - <n> palp|palpable
    - <n> over|by palp*
    - pressure|pressures is|are|has low|high|dropping|falling|dropped|unrecordable|soft|tanking|crashing|better|improving|coming|come|holding|fine|good|stable|back|up|down|still
    - <60-220> by <30-130>
  decoys:
    - pressure bag*|sore*|area*|ulcer*|dressing*|point*|relie*|mattress|injur*|infuser|support
    - pressure on ~ wound|site|bleed*|groin|me|us
    - chest|airway|cuff|peak|cricoid|peer|intracranial|water pressure
    - blood pressure tablet*|pill*|med*
    - tablet*|pill*|med* for ~ blood pressure
    - <n> over <n> minutes|mins|hours|seconds
    - is|gone a systolic $
    - pressure cooker|washer|group|gauge|valve
    - your (blood) pressure

auscultation:
  label: chest auscultation
  hints: [Lungs are clear.]
  kind: measurement
  merge_s: 30
  phrases:
    - auscultat*
    - listen* (in) to ~ chest|lungs|lung|heart|breathing|bases|both
    - have|having|had|take|taking|took a (quick|good|little|proper) listen
    - breath|lung|chest sounds
    - air entry
    - lungs|chest sound|sounds|sounded
    - i (am|have) (just) listened|listening $
    - i (am|have) (just) listened|listening now|again|he|she|and|there|both
    - listen* front|bilaterally|both
    - check* ~ lungs
    - listen* at|over|for ... lungs|lung|bases|chest|wheez*|breath
    - stethoscope
    - on listening
    - ^ listening now
    - lungs sound
    - oscar tate*|tating
    - sounded ~ chest
    - listen* in|to|at|over both|each|either|left|right
    - steth
    - sound his|her|the chest
    - ^ listened
    - to listen $
    - to listen afterwards|when
    - have|having|had another listen
  stated:
    - lungs|chest is|are clear|wheezy|silent|crackly|coarse|quiet
    - hear|hearing|heard ~ wheez*|crackles|creps|crepitations|rales|rhonchi
    - wheez*|crackles|creps|rales|rhonchi|clear ... bilaterally|throughout|bases|fields
    - wheez*|crackles (on) both sides
    - bilateral|widespread|diffuse|bibasal|scattered ... wheez*|crackles|creps|rales
    - silent chest
    - hear ... wheez*
    - chest is ... silent|clear|tight $
    - stethoscope (is) on
    - air entry is|equal|good|reduced|poor
    - hearing|hear ... ... wheez*|crackles
    - hear both lungs|sides
    - ^ listened|listening (again) $
    - longs are clear
  sounds: [auscultate, auscultated, auscultating, auscultation, listening, wheezing]
  decoys:
    - have|take a listen to ~ voicemail|message|podcast|song|recording|what
    - my|your|whose|the stethoscope is not|broken|missing
    - borrow*|lost|seen|left|whose ~ stethoscope
    - stethoscope is in|at|on my|the

pupils:
  label: pupil check
  hints: [Pupils are equal.]
  kind: measurement
  phrases:
    - pupils|pupil|pupillary
    - perrl|perrla|pearl|perl
    - pew|pue pills|pils|pill
    - shin* ... light|torch in|into ~ eyes
    - peoples|people are pinpoint|pin|equal|dilated|fixed
    - pinpoint peoples|people
    - check* ~ eyes
    - penlight|pentorch
    - pen torch|light
  stated:
    - pupils|pupil is|are ... equal|pinpoint|pin|pinprick*|dilated|fixed|blown|reactive|reacting|sluggish|constricted|small|tiny|big|large|normal|unequal|<n>
    - pinpoint|pinprick|dilated|fixed|blown|tiny|small|constricted|equal|unequal pupils|pupil
    - pupils|pupil equal|pinpoint|pin|dilated|fixed|reactive|sluggish|constricted|<n>
    - pupils are not reacting|reactive|equal
    - perrl|perrla|perl
    - eyes (are) (,) fixed|pinpoint
    - are equal (and) reactive|brisk|reacting
  decoys:
    - teach*|taught|school|class|star|former|best|my ... pupils|pupil
    - pupils|pupil at|from|in ~ school|class|year|college
    - pearl earring*|necklace*
    - mrs|miss|aunt pearl
    - a pupil
  sounds: [pupils]

vf:
  label: VF
  hints: [Still VF.]
  kind: finding
  merge_s: 45
  renewed_by: [shock, rhythm_check, asystole, pea, rosc]
  phrases:
    - vf|vfib|vfiv
    - v|vee|ve|the|be|b fib|fibb
    - ventricular fib*
    - fibrillating
    - coarse|fine fib|fibrillation
    - in|still fibrillation
    - refibrillat*
    - in|still bf
    - b f
    - still|in|is|coarse the f $
  sounds: [ventricular, fibrillation]
  decoys: [atrial|a|af fib*]

asystole:
  label: asystole
  hints: [It's asystole.]
  kind: finding
  merge_s: 45
  renewed_by: [shock, rhythm_check, vf, pea, rosc]
  phrases:
    - asystol*
    - flatlin*
    - flat line|lined|lining
    - a sister lee|ly
    - a systole|sisterly
    - is|gone|still a systolic $
    - assisto|assistole|assistally
  sounds: [asystole]
  decoys: [sales|budget|graph|profits|career ... flatlin*]

pea:
  label: PEA
  hints: [PEA.]
  kind: finding
  merge_s: 45
  renewed_by: [shock, rhythm_check, vf, asystole, rosc]
  phrases:
    - pea
    - pulseless electrical (activity)
    - pulse less electrical (activity)
    - electromechanical dissociation
    - emd
  sounds: [pulseless]
  decoys:
    - pea size*|soup|shoot*|green|brain
    - sweet|split|frozen pea
    - size of a pea
    - like a pea
    - pea pump|button|stays|off
    - the pea is off|stopped|running

rosc:
  label: return of circulation
  hints: [We have ROSC.]
  kind: finding
  merge_s: 604800
  renewed_by: [no_pulse, cardiac_arrest, vf, asystole, pea, compressions]
  phrases:
    - rosc|rosk|rosck|rosque|roske|rosq
    - ross k|c
    - have|got|achieved|in ross|rusk|rask|roscoe|rosco $
    - return of ~ (spontaneous) circulation|output
    - spontaneous circulation
    - circulation (is|has) back|returned|restored
    - ross achieved|confirmed
  stated:
    - we (have) got him|her back $
    - got|has|have|regained ~ pulse|output|circulation back
    - regained ~ pulse|output
    - pulse|pulses|output is|are|has (come) back|returned

bradycardia:
  label: bradycardia
  kind: finding
  merge_s: 120
  phrases: [bradycardi*|bradyarrhythmia, brady|bradying|braddy|bradied]
  sounds: [bradycardia, bradycardic]
  decoys:
    - dr|doctor|mr|mrs|ms|miss|nurse|sister|tom|professor brady
    - brady bunch|ward
    - tachycardi*
    - ^ brady , can|could|would|grab|get|you|please|come|go
