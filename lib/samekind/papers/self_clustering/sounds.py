"""Sound files as rows of numbers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samekind import tasks
from samekind._util.arrays import Floats
from samekind.errors import InputError

SAMPLE_RATE = 22_050
N_MFCC = 40
WINDOW = 2048
# Seconds of a clip that are listened to.
LONGEST = 30


def sound_features(files: Sequence[Path]) -> Floats:
    """Return 44 means over time for each file, like those that come with `urbansound8k`.

    They are 40 MFCCs, the spectrum's centroid, bandwidth and roll-off, and the zero-crossing rate.
    """
    try:
        import librosa
        import soundfile
    except ImportError as error:
        raise InputError("Sound files need librosa. Run: pip install librosa") from error
    feature, rows = librosa.feature, []
    for file in tasks.each(files, "Listening to the sounds"):
        try:
            with soundfile.SoundFile(file) as sound:
                wave = librosa.load(sound, sr=SAMPLE_RATE, duration=LONGEST)[0]
        except (soundfile.SoundFileError, librosa.ParameterError) as error:
            raise InputError(
                f"{file.name} cannot be read as a sound ({error}). Save it again as WAV."
            ) from error
        wave = np.pad(wave, (0, max(0, WINDOW - len(wave))))
        of_spectrum = (
            feature.spectral_centroid,
            feature.spectral_bandwidth,
            feature.spectral_rolloff,
        )
        frames = [feature.mfcc(y=wave, sr=SAMPLE_RATE, n_mfcc=N_MFCC)]
        frames += [measure(y=wave, sr=SAMPLE_RATE) for measure in of_spectrum]
        rows.append(np.vstack([*frames, feature.zero_crossing_rate(wave)]).mean(axis=1))
    return np.array(rows, dtype=np.float32)
