"""What the speech benchmarks say: live-length lines, with the words that must be heard."""

import re

import numpy as np
import platformdirs

from benchmarks.voicing import SPEECH_RMS, say
from forecue.speech.recognizers import SpeechSettings, open_recognizer
from tests.speech.sounds import HINTS, RATE, in_a_noisy_room, silence

CACHE = platformdirs.user_cache_path("forecue-benchmarks", ensure_exists=True)

SNR_DB = 10

# Model-written. Each *starred* word is a keyword.
LINES = """\
Give one milligram of *adrenaline* and flush it.
The *amiodarone* is going in now.
Can someone draw up *atropine*?
I gave the *naloxone* up her nose.
There is *Narcan* in the top drawer.
Start a *salbutamol* nebuliser with *oxygen*.
The monitor shows *asystole*, carry on with *CPR*.
Bring the *defibrillator* and put the *pads* on.
Stand back, *shock* *delivered*.
I cannot feel a *pulse*.
Resume *compressions* for two minutes.
Push another *epinephrine* through the *cannula*.
We could use *lidocaine* instead.
He needs *glucagon* or some *dextrose*.
Hold the *hydrocortisone* for now.
A litre of *saline* is running.
This looks like *anaphylaxis*, call for help.
She has a *bradycardia* and her *pressure* is low.
Charging to two hundred *joules*.
Go and fetch the *AED*.
Two rescue *breaths*, then check the *rhythm*.
The *albuterol* has finished, is he still *wheezing*?
No more *adrenaline* until the next *shock*.
Open the *airway* and get the *suction* ready.
Her *glucose* is two point one.
The second *atropine* has not worked, start *pacing*.
Prepare three hundred of *amiodarone*.
He is still in *VF*, keep going.
I want to *intubate* after this cycle.
We have a *pulse*, stop *compressions*.
""".splitlines()


def keywords(line):
    return re.findall(r"\*(\w+)\*", line.lower())


def recalled(line, heard):
    """Count the line's keywords that were heard with their exact spelling."""
    words = re.findall(r"\w+", heard.lower())
    return sum(keyword in words for keyword in keywords(line))


def voiced_lines():
    """Return each line in two of the three voices. They are kept, since piper varies by run."""
    voiced = []
    for turn in (0, 1):
        for number, line in enumerate(LINES):
            speaker, text = (number + turn) % 3, line.replace("*", "")
            kept = CACHE / f"{speaker}-{re.sub(r'[^A-Za-z]', '', text)}.npy"
            if not kept.exists():
                np.save(kept, say(text, speaker))
            voiced.append((line, np.load(kept)))
    return voiced


def session(voiced, gap_s, seed=0):
    """Return the lines in turn in a noisy room, and the time at which each falls silent."""
    pieces, ends_s = [silence(gap_s)], []
    for _, samples in voiced:
        last_sound = np.flatnonzero(abs(samples) > SPEECH_RMS / 4)[-1]
        ends_s.append((sum(map(len, pieces)) + last_sound) / RATE)
        pieces += [samples, silence(gap_s)]
    return in_a_noisy_room(np.concatenate(pieces), SPEECH_RMS, SNR_DB, seed), ends_s


def recognizer():
    """Open the recogniser that FORECUE_* settings choose, on the CPU."""
    return open_recognizer(SpeechSettings(), device="cpu", hints=HINTS)
