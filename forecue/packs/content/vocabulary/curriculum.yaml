# The concepts of the wider curriculum. A pack may define one of these ids in its own way.
# A drug's names are in the formulary.

procainamide: {label: procainamide, kind: drug, merge_s: 600}
adenosine: {label: adenosine, kind: drug, merge_s: 45, hints: [adenosine]}
beta_blocker: {label: beta-blocker, kind: drug, phrases: [beta blocker*]}
calcium_blocker: {label: calcium-channel blocker, kind: drug, phrases: [calcium (channel) blocker*]}
magnesium: {label: magnesium, kind: drug, merge_s: 600, decoys: [mag|magnesium level*]}
calcium: {label: calcium, kind: drug, phrases: [calcium], decoys: [calcium (channel) block*|level*]}
bicarbonate: {label: bicarbonate, kind: drug}
muscle_relaxant: {label: muscle relaxant, kind: drug, merge_s: 300, phrases: [paralytic*, muscle relaxant*]}
anticonvulsant: {label: second-line anticonvulsant, kind: drug, merge_s: 600, hints: [levetiracetam, Keppra], phrases: [anticonvulsant*|antiepileptic*]}
ipratropium: {label: ipratropium, kind: drug, merge_s: 240, hints: [ipratropium, Atrovent]}
blood:
  label: blood transfusion
  kind: drug
  phrases:
    - unit|units of blood|red|reds
    - transfus*
    - blood is up|running|going|hanging|in
    - hang*|give|giving|start*|squeez* ~ blood $
    - first|second|third|fourth unit
    - cryo|cryoprecipitate
  decoys: [massive transfusion, transfusion lab*|protocol|reaction, plasma lyte|light|lite]
antibiotic: {label: antibiotic, kind: drug, merge_s: 600, phrases: [antibiotic*|abx|antimicrobial*]}
noradrenaline: {label: vasopressor, kind: drug, merge_s: 604800, hints: [noradrenaline], phrases: [pressor|pressors|vasopressor*]}
aspirin: {label: aspirin, kind: drug, merge_s: 600}
antiplatelet: {label: second antiplatelet, kind: drug, merge_s: 600, hints: [ticagrelor], phrases: [antiplatelet*]}
anticoagulant: {label: anticoagulant, kind: drug, merge_s: 600}
nitrate: {label: nitrate, kind: drug, hints: [GTN, nitro], phrases: [nitrate|nitrates]}
thrombolysis: {label: thrombolysis, kind: drug, merge_s: 604800, phrases: [thromboly*|fibrinoly*|lytic|lytics|lyse|lysis]}
tranexamic_acid: {label: tranexamic acid, kind: drug, merge_s: 600, hints: [tranexamic acid, TXA]}
oxytocin: {label: oxytocin, kind: drug, hints: [oxytocin], phrases: [pit is|bolus|drip|running|wide, of|the pit]}
ergometrine: {label: ergot, kind: drug, merge_s: 300, hints: [ergometrine, Methergine]}
carboprost: {label: carboprost, kind: drug, merge_s: 200, hints: [carboprost, Hemabate]}
misoprostol: {label: misoprostol, kind: drug, merge_s: 600, hints: [misoprostol]}
other_drug:
  label: another drug
  kind: drug
  merge_s: 30
  phrases:  # known by name alone, so that none is taken for a drug that it resembles
    - acetazolamide|acetylcysteine|aciclovir|acyclovir|alfentanil|allopurinol|alprazolam|amantadine
    - amikacin|amiloride|amisulpride|amitriptyline|amlodipine|amphotericin|andexanet|apixaban
    - apomorphine|aripiprazole|atomoxetine|atorvastatin|atosiban|atovaquone|azathioprine
    - azithromycin|baclofen|betamethasone|bivalirudin|budesonide|bumetanide|bupivacaine
    - buprenorphine|buscopan|candesartan|carbamazepine|carbetocin|carvedilol|charcoal|chlorhexidine
    - chlorpromazine|citalopram|clarithromycin|clonazepam|clonidine|clozapine|colchicine|cyclizine
    - dabigatran|dantrolene|desmopressin|dexmedetomidine|dinoprostone|dipyridamole|domperidone
    - doxycycline|dronedarone|droperidol|edrophonium|enalapril|erythromycin|esomeprazole|flecainide
    - fluconazole|fluoxetine|fomepizole|gabapentin|gliclazide|glipizide|haloperidol
    - hydrochlorothiazide|hydrocodone|hydroxocobalamin|hydroxychloroquine|hyoscine|ibutilide
    - idarucizumab|intralipid|ivabradine|lacosamide|lactulose|lamotrigine|levothyroxine|linezolid
    - lisinopril|loperamide|losartan|mannitol|marcaine|metformin|methadone|methyldopa
    - methylphenidate|midodrine|mifepristone|milrinone|montelukast|nalbuphine|nalmefene|naltrexone
    - neostigmine|nicardipine|nifedipine|nimodipine|nitrofurantoin|nitroprusside|octreotide
    - olanzapine|omeprazole|oxybutynin|pancuronium|pantoprazole|paraldehyde|pethidine|phenobarbital
    - phenobarbitone|phentolamine|physostigmine|pralidoxime|pregabalin|prochlorperazine|propafenone
    - protamine|pyridoxine|quetiapine|ramipril|ranitidine|remifentanil|risperidone|rivaroxaban
    - ropivacaine|salmeterol|sertraline|simvastatin|sotalol|spironolactone|suboxone|sufentanil
    - sugammadex|terlipressin|theophylline|thiopental|thiopentone|tiotropium|tirofiban|tramadol
    - trimethoprim|tropicamide|vernakalant|warfarin

cardioversion:
  label: synchronised cardioversion
  hints: [Synchronised cardioversion.]
  merge_s: 25
  renewed_by: [defib_charge]
  phrases: [cardiover*, synchronised|synchronized|synced|sync|synch (dc) shock*, dccv]
  sounds: [cardioversion]
sync_on:
  label: defibrillator synchronised
  merge_s: 60
  renewed_by: [cardioversion, shock]
  phrases: [sync|synch|synced|resync*|synchronise|synchronize|synchronising|synchronizing]
  stated: [is|are|am synchronised|synchronized, markers|flags|dots (are) on ~ r]
vagal_manoeuvre:
  label: vagal manoeuvre
  merge_s: 90
  phrases: [vagal|vagals|valsalva, carotid (sinus) massage, bear down, blow* in|into ~ syringe]

peak_flow: {label: peak flow, kind: measurement, phrases: [peak flow*, pefr|pef]}
lactate: {label: lactate, kind: measurement, merge_s: 300, phrases: [lactate|lactic]}
blood_cultures: {label: blood cultures, phrases: [culture|cultures]}
crossmatch: {label: crossmatch, phrases: [crossmatch*, cross match*, group|type and save|screen|cross|hold]}
urine_output: {label: urine output, phrases: [urine output, foley|catheteris*|catheteriz*|idc|urometer, urinary catheter]}
chest_xray: {label: chest X-ray, phrases: [x ray*, xray*|cxr, chest film]}
ultrasound: {label: ultrasound, phrases: [ultrasound|efast|pocus, fast scan|exam, bedside echo]}
pain_score: {label: pain score, by_saying: true, stated: [out of 10, pain score]}
weight_check: {label: weight found, phrases: [broselow|wetflag, weigh|weighs|weight]}
blood_loss: {label: blood loss estimated, kind: measurement, phrases: [blood loss, ebl|qbl, weigh* ~ pads|swabs|chux|incos]}
placenta_check: {label: cause of bleeding sought, phrases: [placenta, 4 ts|t, check*|look* for ~ tear*|laceration*]}
chest_decompression: {label: chest decompression, inserted: true, phrases: [decompress*|thoracostom*, chest drain|tube]}
sit_up: {label: sat upright, phrases: [sit*|sat (him|her) up|upright, high fowler*]}
time_seizure: {label: seizure timed, phrases: [time|timing ~ seizure|fit, start*|started ~ clock|timer]}
direct_pressure: {label: direct pressure, phrases: [direct pressure, pressure on ~ wound|bleed*, pack* ~ wound, hold* pressure]}
tourniquet: {label: tourniquet, phrases: [tourniquet*]}
pelvic_binder: {label: pelvic binder, phrases: [binder, pelvic splint|sling, t pod]}
spine_protection: {label: spine protected, phrases: [c spine|collar, collar, inline|manual stabili*]}
warming: {label: patient warmed, phrases: [bair|bear hugger, warm* blanket*, keep* him|her warm, fluid|blood warmer]}
massive_transfusion: {label: major haemorrhage protocol, phrases: [mtp|mhp, massive|major (obstetric) transfusion|haemorrhage|hemorrhage protocol|call|pack, massive transfusion, code red|crimson]}
uterine_massage: {label: uterine massage, phrases: [massag* ~ uterus|fundus, fundal|uterine massage|rub, rub* (up) ~ contraction|fundus|uterus]}
bimanual_compression: {label: bimanual compression, phrases: [bimanual*]}
balloon_tamponade: {label: balloon tamponade, inserted: true, phrases: [bakri|jada, uterine balloon, balloon tamponade]}
theatre: {label: surgery arranged, phrases: [to|for theatre|theater|theatres|laparotomy, operating room, interventional radiology]}
cath_lab: {label: cath lab activated, phrases: [cath lab, code stemi, stemi alert|call, ppci|pci]}

torsades: {label: torsades, kind: finding, phrases: [torsade*, polymorphic]}
high_grade_block:
  label: high-grade heart block
  kind: finding
  merge_s: 600
  phrases: [complete (heart) block, third degree, mobitz 2|ii, broad|wide complex ... block, block with broad|wide complex*|qrs]
tachycardia: {label: tachyarrhythmia, kind: finding, renewed_by: [cardioversion, adenosine, vagal_manoeuvre], merge_s: 120, phrases: [tachycardia|tachyarrhythmia], decoys: [sinus tachycardia]}
fast_pulse: {label: pulse over 150, kind: finding, renewed_by: [cardioversion, adenosine, vagal_manoeuvre]}
svt: {label: SVT, kind: finding, renewed_by: [cardioversion, adenosine, vagal_manoeuvre], hints: [SVT.], phrases: [svt|avnrt, s v t, supraventricular]}
af: {label: atrial fibrillation or flutter, kind: finding, renewed_by: [cardioversion, adenosine, vagal_manoeuvre], phrases: [af|afib|flutter, a|atrial fib*]}
sinus_tachycardia: {label: sinus tachycardia, kind: finding, phrases: [sinus tach*]}
broad_complex: {label: broad complexes, kind: finding, phrases: [broad|wide complex*|qrs, qrs is broad|wide], stated: [is broad|wide $, broad|wide and regular|irregular], absent: [narrow complex*|qrs|and, is|and narrow]}
irregular_rhythm: {label: irregular rhythm, kind: finding, phrases: [irregular*], absent: [is|and regular, regular and|narrow|broad|wide]}
pre_excitation: {label: pre-excitation, kind: finding, lasting: true, merge_s: 604800, phrases: [wpw|wolff, pre excit*, preexcit*, delta wave*, accessory pathway]}
chest_pain: {label: chest pain, kind: finding, merge_s: 120, phrases: [chest pain|pressure, pain in ~ chest], absent: [pain (is|has) gone|settled, pain free]}
stemi: {label: STEMI, kind: finding, merge_s: 604800, hints: [STEMI.], phrases: [stemi, st elevation*], decoys: [non st|stemi, n stemi]}
nstemi: {label: NSTEMI, kind: finding, lasting: true, merge_s: 604800, phrases: [nstemi, non st|stemi, n stemi]}
rv_infarct: {label: right ventricular infarct, kind: finding, lasting: true, merge_s: 604800, phrases: [rv infarct*|involvement|mi, right ventric* (is) infarct*|involve*|mi, right sided infarct*|mi]}
pde5_inhibitor: {label: sildenafil or tadalafil taken, kind: finding, lasting: true, merge_s: 604800, phrases: [viagra|cialis|sildenafil|tadalafil|vardenafil|levitra]}
stroke_history: {label: earlier stroke, kind: finding, lasting: true, merge_s: 604800, phrases: [had|previous|prior|of|old (a) stroke|tia|cva]}
dissection: {label: aortic dissection, kind: finding, lasting: true, merge_s: 604800, phrases: [dissection]}
hypertension: {label: high blood pressure, kind: finding, phrases: [hypertensi*, high blood pressure]}
pre_eclampsia: {label: pre-eclampsia, kind: finding, lasting: true, merge_s: 604800, phrases: [pre eclamp*, preeclamp*, gestational|chronic hypertension]}
eclampsia: {label: eclampsia, kind: finding, lasting: true, merge_s: 604800, phrases: [eclamp*], decoys: [pre eclamp*]}
pregnant: {label: pregnant, kind: finding, lasting: true, merge_s: 604800, phrases: [pregnant, weeks gestation]}
hyperkalaemia: {label: hyperkalaemia, kind: finding, merge_s: 600, phrases: [hyperkal*], stated: [potassium|k (is|of) <6-12>]}
hyperglycaemia: {label: hyperglycaemia, kind: finding, merge_s: 600, phrases: [hyperglyc*]}
fever: {label: fever, kind: finding, merge_s: 600, phrases: [fever*|febrile|pyrexi*], absent: [afebrile]}
silent_chest: {label: silent chest or exhaustion, kind: finding, phrases: [silent chest, chest is silent, exhausted|tiring, life threatening asthma]}
haemorrhage:
  label: heavy bleeding
  kind: finding
  merge_s: 120
  phrases: [haemorrhag*|hemorrhag*|pph|exsanguinat*, bleeding heavily|out|a|profusely, heavy|major|massive|catastrophic|arterial|still|active* bleed*, pouring|spurting|gushing]
  absent: [bleeding (is|has) controlled|stopped|settled|settling|slowing]
uterine_atony: {label: uterine atony, kind: finding, phrases: [atony|atonic|boggy], absent: [uterus|fundus is (now) firm*|contracted|hard, well contracted]}
head_injury: {label: head injury, kind: finding, lasting: true, merge_s: 604800, phrases: [head|brain injury|trauma, tbi]}
late_injury:
  label: injured over three hours ago
  kind: finding
  lasting: true
  merge_s: 604800
  stated:
    - injur*|crash*|accident|happened|stabbed|shot|fell|fall|collision|hit ... <3.1-72> hours ago
    - injur*|crash*|accident|happened ... over|than 3 hours ago
    - <3.1-72> hours since|after|from ~ injury|crash|accident|fall
sepsis: {label: sepsis recognised, kind: finding, merge_s: 604800, phrases: [sepsis|septic|urosepsis]}
asthma: {label: asthma, kind: finding, lasting: true, merge_s: 604800, phrases: [asthma*]}
acute_asthma: {label: acute asthma, kind: finding, merge_s: 604800, implies: [asthma], phrases: [asthma attack|exacerbation, acute|severe|threatening asthma, status asthmaticus]}
trauma: {label: major trauma, kind: finding, merge_s: 604800}
postpartum: {label: has just given birth, kind: finding, merge_s: 604800, phrases: [postpartum, post partum]}
newborn:
  label: the patient is a newborn
  kind: finding
  merge_s: 604800
  lasting: true
  phrases:
    - neonate|newborn|neonatal
    - baby (is|was|has) (just) (been) delivered|born
    - term|preterm|premature baby|infant
    - <0-27> day|days|hour|hours|minute|minutes old baby|boy|girl|infant|male|female
    - a <0-27> day old $
    - apgar*
  decoys: [his|her|my|your|their newborn]
weight:
  label: the patient's weight
  kind: finding
  lasting: true
  stated: [<1-300> kilo|kilos|kg|kgs|kilogram*]
  decoys: [per|a kilo|kg|kilogram, lost|gained|lift*|put (on|about) <n> kilo*|kg]
