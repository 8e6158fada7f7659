"""The eight PHQ-8 symptoms, as a language model is asked about them and as people describe them."""

NAMES = {
    "interest": "loss of interest or pleasure",
    "depressed": "low mood or hopelessness",
    "sleep": "sleep problems",
    "tired": "tiredness or low energy",
    "appetite": "poor appetite or overeating",
    "failure": "guilt or feeling like a failure",
    "concentration": "trouble concentrating",
    "moving": "being slowed down or restless",
}

# A passage is about a symptom if its embedding lies near these. Denials lie near them too, as they should.
CUES = {
    "interest": (
        "I have lost interest in my hobbies.",
        "I don't enjoy the things I used to love any more.",
        "I can't be bothered to go out or see friends, nothing is fun.",
    ),
    "depressed": (
        "I feel sad, low and down.",
        "I feel hopeless about the future.",
        "My mood is dark and empty, and I cry.",
    ),
    "sleep": (
        "I can't fall asleep at night.",
        "I wake up in the night and lie awake.",
        "I sleep far too much.",
    ),
    "tired": (
        "I am tired and exhausted all day.",
        "I have no energy, everything is an effort.",
        "I feel drained and worn out.",
    ),
    "appetite": (
        "I have no appetite and skip meals.",
        "I eat too much food.",
        "My weight has changed and my clothes don't fit.",
    ),
    "failure": (
        "I feel like a failure.",
        "I have let my family down and I am a burden.",
        "I blame myself and feel guilty and worthless.",
    ),
    "concentration": (
        "I can't concentrate or focus.",
        "My mind wanders and I lose track when reading or watching television.",
        "I forget things and make mistakes.",
    ),
    "moving": (
        "I move and speak slowly, and people notice.",
        "I am restless and can't sit still.",
        "I keep fidgeting and pacing.",
    ),
}
