"""The logs of defibrillators, compression devices and manikins."""
