# The other steps and findings of an adult emergency.

responsiveness:
  label: responsiveness check
  kind: measurement
  merge_s: 60
  phrases:
    - check* (for) ~ responsiveness|response|consciousness
    - level of consciousness
    - avpu|gcs
    - sternal rub
    - trapezius squeeze
  stated:
    - ^ (hello|sir|madam|hey) can you hear me
    - ^ (hey|sir) are you okay|ok|alright
    - open your eyes
    - squeeze my hand*
  by_saying: true

airway_check:
  label: airway check
  kind: measurement
  merge_s: 90
  phrases: [check*|assess*|inspect* ~ airway, look* in ~ mouth]
  stated: [airway (is|looks) clear|patent|obstructed|compromised|swollen|okay|fine]

breathing_check:
  label: breathing check
  kind: measurement
  merge_s: 45
  phrases:
    - check*|assess* (for) ~ breathing|breaths
    - check* (for) ~ pulse and breathing
    - look* for chest rise
    - look* listen* (and) feel*

respiratory_rate:
  label: respiratory rate
  kind: measurement
  reading: {finding: slow_breathing, ranges: [[0, 10]], child: [[0, 12]]}
  phrases: [respiratory|resp|breathing rate, resps|respirations|rr]
  stated:
    - breathing (at) (about|only) <n> times|breaths|a|per
    - <n> breaths a|per minute
    - rate of <n> on ~ own
  decoys: [bag*|ventilat*|give|giving ... <n> breaths]

saturation:
  label: oxygen saturation
  kind: measurement
  reading: {finding: hypoxia, ranges: [[20, 92]]}
  phrases: [sats|saturation*|satting|oximet*, pulse ox]
  stated: [sat (is|of) <40-100>, oxygen is|of|at <50-99>]

heart_rate:
  label: heart rate
  kind: measurement
  reading: {finding: slow_pulse, ranges: [[10, 50]], child: [[10, 60]]}
  more_readings: [{finding: fast_pulse, ranges: [[150, 400]], child: [[200, 400]]}]
  phrases: [heart|pulse rate, hr]
  stated:
    - ^ (the|his|her) rate is|has ... <20-250>
    - pulse is|of (only) <20-250>
    - <n> beats a|per minute
    - <n> bpm

capillary_refill:
  label: capillary refill
  kind: measurement
  phrases: [cap|capillary refill, crt]

temperature:
  label: temperature
  kind: measurement
  phrases: [temperature|temp]

skin_check:
  label: skin inspected
  phrases:
    - check*|inspect*|examin* ~ skin
    - expos* ~ patient|chest|skin
    - look* for ~ rash|hives|patches

monitor:
  label: monitor attached
  phrases:
    - attach*|connect*|hook* ... monitor*|leads
    - put*|get|getting him|her on ~ monitor
    - put*|get|getting ~ monitor|leads on
    - monitor|monitoring|leads (is|are) attached|connected
    - monitor|monitoring|leads is|are on

ecg:
  label: 12-lead ECG
  kind: measurement
  merge_s: 120
  phrases: [ecg|ekg, 12 lead]
  decoys: [ecg|ekg leads|dots|stickers|electrodes]

capnography:
  label: capnography
  phrases: [capnograph*|capno, end tidal]

blood_gas:
  label: blood gas
  kind: measurement
  merge_s: 180
  phrases: [abg|vbg, blood|arterial|venous gas*, a|the gas]

bloods:
  label: blood tests
  phrases: [bloods|labs|troponin|trop|trops|electrolytes, blood test*|work|sample*]

tryptase:
  label: tryptase
  phrases: [tryptase]
  sounds: [tryptase]

history:
  label: history taken
  phrases: [medical history, any history, past history]
  stated: [what happened, what have we got]
  by_saying: true

allergy_check:
  label: allergies checked
  phrases: [check* ~ allerg*]
  stated: [any (known|drug) allergies, no known (drug) allergies, he|she allergic to anything, nkda]
  by_saying: true

drug_chart:
  label: medication reviewed
  phrases: [drug|medication|anaesthetic|anesthesia chart|record|list, medication review]
  stated:
    - any (new) medication*|meds
    - what medication*|meds|drugs
    - how much morphine|fentanyl|opioid*|insulin
  by_saying: true

reversible_causes:
  label: reversible causes
  phrases: [reversible causes, hs and ts, h is and t is, 4 hs|h]

wheeze:
  label: wheeze
  kind: finding
  merge_s: 120
  phrases: [wheez*|bronchospasm]
  absent:
    - less wheez*
    - wheez* (is|has) gone|settled|better|resolved
    - wheez* (is|has) (nearly|much|almost) gone|settled|settling|better|resolved|cleared|clearing

swelling:
  label: airway swelling
  kind: finding
  merge_s: 300
  phrases: [stridor*|angio*|swelling|swollen|puffy, throat (is) closing|tight]
  decoys: [angiogra*|angioplasty|angiocath]
  absent:
    - swelling|stridor (is|has) (going|gone) down|better|settling|settled|gone|improving|resolved
    - less swelling|stridor

rash:
  label: rash
  kind: finding
  merge_s: 600
  phrases: [rash|hives|urticaria*|welts|wheals, is|looks|very|all flushed]
  decoys: [line|cannula|iv|it|that is flushed]

hypoxia:
  label: hypoxia
  kind: finding
  phrases: [hypoxi*|desaturat*|desatting|cyanos*|cyanotic]

slow_pulse:
  label: slow pulse
  kind: finding
  phrases: [heart block, slow pulse]

adverse_signs:
  label: adverse signs
  kind: finding
  merge_s: 600
  phrases:
    - chest pain
    - syncope|lightheaded|dizzy|confused
    - feels|feeling faint
    - chest is heavy|tight

sweating:
  label: sweating
  kind: finding
  merge_s: 600
  phrases: [sweat*|clammy|diaphoretic]

seizure:
  label: seizure
  kind: finding
  merge_s: 300
  phrases: [seizure*|seizing|fitting|convuls*, having ~ fit]
  decoys: [mask|cuff|collar is (not) fitting]
  absent: [stopped|finished seizing|fitting|convulsing, seizure free]
  stated: [not|never (yet) stopped|stop|finished seizing|fitting|convulsing]

improving:
  label: improving
  kind: finding
  stated:
    - he|she|patient is|looks|seems (much) improving|better|stable|settled|stabilised|stabilized|recovering
    - he|she is waking|coming up|round|around
  absent: [he|she|patient is (getting) worse|deteriorating|unstable, no better|improvement]

open_airway:
  label: airway opened
  phrases: [open* ~ airway, jaw thrust, head tilt, chin lift]

airway_adjunct:
  label: airway adjunct
  inserted: true
  phrases: [opa|npa|guedel, oral|nasal|oropharyngeal|nasopharyngeal airway]

supraglottic:
  label: supraglottic airway
  inserted: true
  phrases: [igel|lma|supraglottic, i|eye gel, laryngeal mask]

suction:
  label: suction
  phrases: [suction*|yankauer]

lie_flat:
  label: laid flat
  phrases: [lay*|laid|lie|lying (him|her|them) (down) flat, head down, supine|trendelenburg]

raise_legs:
  label: legs raised
  phrases: [legs|feet (are) up|raised|elevated, rais*|elevat*|lift* ~ legs|feet]

recovery_position:
  label: recovery position
  phrases: [recovery position, roll*|turn* him|her on|onto ~ side]

crash_cart:
  label: resuscitation trolley
  phrases: [crash|code|resus|arrest|emergency cart|trolley, bring|fetch|get the cart|trolley]
  stated: [cart|trolley is here]

request_aed:
  label: defibrillator sent for
  stated:
    - get|bring|fetch|grab|find (me) an|the|a aed|defib|defibrillator
    - aed|defib|defibrillator is here
  by_saying: true

aed_on:
  label: defibrillator switched on
  phrases: [turn*|switch*|power* on ~ aed|defib*, turn*|switch*|power* ~ aed|defib* on]
  stated: [^ adult|adults patient|mode]

stand_clear:
  label: stand clear called
  merge_s: 40
  renewed_by: [shock]
  stated: [stand clear|back, everyone|everybody|all clear|off|away, ^ clear $]
  by_saying: true

swap_compressor:
  label: compressor changed
  merge_s: 60
  phrases: [swap*|switch*|chang* over|compressor*, take|taking|taken|took over]

stop_trigger:
  label: trigger stopped
  stated:
    - infusion|antibiotic*|contrast|drip|transfusion|trigger is|has|are (been) stopped|off|disconnected|removed
    - infusion|antibiotic*|contrast|transfusion stopped|off
    - stopped|stopping|disconnected ~ infusion|antibiotic*|contrast|drip|transfusion
  ordered:
    - stop|disconnect|remove ~ infusion|antibiotic*|contrast|drip|transfusion|trigger
    - turn|shut|switch off ~ infusion|antibiotic*|contrast|drip

stop_opioid:
  label: opioid stopped
  stated:
    - pca|pump|morphine|fentanyl|opioid*|patch is|has (been) stopped|off|disconnected|removed
    - stopped|stopping|disconnected|removed ~ pca|pump|morphine|fentanyl|opioid*|patch
  ordered:
    - stop|disconnect|remove ~ pca|pump|morphine|fentanyl|opioid*|patch
    - turn|shut|switch off ~ pca|pump|morphine|fentanyl

stop_insulin:
  label: insulin stopped
  stated:
    - insulin (infusion|pump|drip) is|has (been) stopped|off|paused
    - stopped|stopping|paused ~ insulin
  ordered: [stop|pause|hold ~ insulin, turn|shut|switch off ~ insulin]

confirm_capture:
  label: capture confirmed by pulse
  stated: [mechanical capture, pulse|femoral ... match*, ^ matches ~ monitor|pacer]

adrenaline_infusion:
  label: adrenaline infusion
  kind: drug
  drug: adrenaline
  merge_s: 604800
  phrases: [adrenaline|epi|epinephrine infusion|drip|gtt, infusion of adrenaline|epinephrine|epi]

chronotrope:
  label: isoprenaline or dopamine
  kind: drug
  merge_s: 604800

lidocaine:
  label: lidocaine
  kind: drug

glucagon:
  label: glucagon
  kind: drug
  merge_s: 600
  sounds: [glucagon]

naloxone_infusion:
  label: naloxone infusion
  kind: drug
  drug: naloxone
  merge_s: 604800
  phrases: [naloxone|narcan infusion|drip]

carbohydrate:
  label: long-acting carbohydrate
  phrases: [carbohydrate*|carbs|sandwich|toast|biscuits|crackers, something to eat]

opioid:
  label: opioid
  kind: drug
  phrases: [analgesia]

sedative:
  label: sedative
  kind: drug
  phrases: [sedation, benzo|benzos|benzodiazepine*]

insulin:
  label: insulin
  kind: drug

assign_roles:
  label: roles assigned
  stated:
    - i will|am (be) lead|leading
    - i am|will (be) (the) team leader
    - you are on airway|drugs|compressions|defib*|timing
    - can you scribe
  by_saying: true

summarise:
  label: situation summarised
  merge_s: 60
  stated: [to recap|summarise|summarize, let us recap|summarise|summarize, quick recap|summary]
  by_saying: true

expert_advice:
  label: specialist involved
  phrases: [cardiolog*|endocrinolog*, cath lab, pain|diabetes|allergy team|service|clinic|nurse]

critical_care:
  label: critical care arranged
  stated:
    - go|goes|going|transfer*|admit*|take|taking|move|moving (him|her) to ~ icu|itu|hdu|ccu|intensive|unit
    - icu|itu|hdu bed
  by_saying: true

observation:
  label: observation planned
  stated:
    - obs|vitals|observations every
    - watch*|observe|monitor him|her for|closely|overnight
    - keep (a) (close) eye on
    - hourly bm|bms|sugars|glucose|obs
  by_saying: true

document:
  label: event documented
  stated:
    - note|record|document|write ~ time|event|allergy|reaction
    - flag* ~ allergy
    - allergy list|band|bracelet
    - incident report|form
  by_saying: true

inform_family:
  label: family informed
  stated:
    - tell|update|call|inform|phone|ring|speak|talk (to|with) ~ family|wife|husband|son|daughter|relatives|partner
    - next of kin
  by_saying: true

pause_cpr:
  label: pausing CPR

stand_up:
  label: standing or walking
  phrases: [stand|standing|stood (him|her|you) up, walk|walking|walked him|her|you, on|to ~ feet]

stop_resuscitation:
  label: stopping resuscitation
