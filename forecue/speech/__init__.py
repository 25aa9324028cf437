"""From sound to utterances: audio files, microphones and recognisers."""
