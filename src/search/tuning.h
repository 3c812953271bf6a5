/* The constants of the scheduler and the stages. */
#pragma once

/* Episodes. A patience is how many executions without a gain end one, each counted by its cost. */

static const double RANKED_PATIENCE = 16; /* Under `learned`, a habit says. */
static const double HAVOC_PATIENCE = 24;
static const double CLIMBING_PATIENCE = 75;
static const double EXHAUSTIVE_PATIENCE = 48;
static const double TURN_PATIENCE = 16; /* Of a stage that would otherwise react. */
static const double MOST_PATIENCE = 1024;
static const double MOST_EPISODE_WORK = 2e7; /* In `auto`, whatever it gains. */

/* While a timed trial is young, one query gets only a share of the time that has passed. Or a hash
 * that cannot be inverted would keep the other stages from their first turn. */
static const double YOUNG_TRIAL_WORK = 1.5e10, YOUNG_QUERY_SHARE = 0.1, LEAST_QUERY_WORK = 5e7;

/* A run that does d times this much of the usual work has a cost of d^(2 * thrift). */
static const double FAIR_WORK = 2;
static const double AUTO_THRIFT = 0.5;
static const double LEAST_RUN_SHARE = 0.5; /* Of the usual work, in `auto` with a budget of runs. */

/* What a run earns if only lesser feedback is new. One new branch earns 1, and three earn 2. */
static const double NOVELTY_REWARD = 0.03;
static const double DIRECTED_CHANCE = 0.5; /* That a seed is one that came nearest to a goal. */

enum {
    MOST_IDLE_EPISODES = 8, /* In a row. The next starts from a random input. */
    /* When this many starts in a row have run away, the only way on is to negate such a path. */
    MAX_RUNAWAY_STARTS = 3,
    /* What stands in the way of a goal is often decided a few branches before the nearest. */
    GOAL_SLACK = 2,
};

/* Testing a change */

static const double CHANGE_CHANCE = 0.75; /* In place of DIRECTED_CHANCE. */
/* Testing what is reached has a weight: the square of that part of the change, but at least this.
 */
static const double LEAST_FOCUS = 0.1;
static const double STALE_TURNS = 8; /* A goal that has come no nearer in so many gets half. */
static const double CHANGED_GAIN_REWARD = 4; /* More, for a new branch near the change. */
static const double ENQUIRY_PATIENCE = 48;
static const double ENQUIRY_SHARE = 2;
/* After so many episodes in a row that had nothing to run, such a stage has half of its merit. */
static const double IDLE_ENQUIRIES = 32;
enum { QUESTIONS_A_KEY = 4, QUESTIONS_A_DOUBLING = 8 }; /* The former on one path. */

/* The most of all work that the old build gets, and for runs that do something new near the change.
 */
static const double REFERENCE_SHARE = 0.45, FRESH_REFERENCE_SHARE = 0.6;
static const double LAUNCH_WORK = 1e6; /* Of one run of an ordinary build. */
enum { FAR_RUNS_A_COMPARISON = 16 };   /* The diff may not tell all that has changed. */
/* The old build may take so many times the new one's steps, and this part of the time. */
enum { REFERENCE_STEP_FACTOR = 16, LEAST_REFERENCE_STEPS = 100000, REFERENCE_TIME_DIVISOR = 8 };
enum { TRIMMING_BATCH = 8, TRIMMING_MISSES = 8, LEAST_TRIMMED_BULK = 64 };
static const double TRIMMING_PROGRESS = 0.97; /* A lesser gain counts as a miss. */
enum { TRACED_INITIAL_INPUTS = 32, INITIAL_BATCH = 64 };
enum { CONTRASTS_A_RUN = 8, SYMPTOMS_A_DOUBLING = 8, MOST_TOLD_OCCASION = 256 };

/* Shares of work */

/* In `auto`, beside 1 for each other stage. Against the clock these three get so many times more;
 * with a budget of traced executions that would only make a trial longer. */
static const double HAVOC_SHARE = 3, EXPANSION_SHARE = 2, OVERRUNS_SHARE = 0.5, TIMED_FACTOR = 1.6;
/* Those of the queues, beside 1 for that of rare branches. */
static const double RARE_FEEDBACK_SHARE = 0.4, REACHABILITY_SHARE = 2, NEWEST_SHARE = 1.5;
static const double BANDIT_EQUAL_PART = 0.3;

/* The model */

enum { OFFERS_A_QUEUE = 12, NEWEST_BRANCHES = 64 };
/* Work goes to stages, and to seeds, by these powers of their predicted yields. */
static const double STAGE_POWER = 2, SEED_POWER = 4;
static const double RECENT_PART = 0.1; /* Of a trial's work, which gives the usual yield. */

/* A negation that is predicted to yield less than so much of the usual has the square of the
 * shortfall as its chance, plus the least. Recent rewards of BAR_DOUBT give half of the bar. */
static const double BAR = 0.5, WALKING_BAR = 0.15, BAR_DOUBT = 4;
static const double LEAST_CHANCE = 0.01;

/* It is told of after so much work, and then at each doubling, but at least so often. */
static const double FIRST_MODEL_WORK = 4e9, MOST_MODEL_WORK = 3e11;
static const float LEAST_SAVED_WEIGHT = 0.05f; /* A row that has none so large is left out. */

/* What habits come to under `learned` */

static const double MOST_HAVOC_SHARE = 0.8;
/* Hill climbing gets so many executions for as many as the program has branches, or the least. */
enum { CLIMBING_LENGTH = 200, LEAST_CLIMBING_PERIOD = 256 };

/* Stages */

enum { QUEUE_BYTES = 8 << 20 };

/* --focus. The chance that an episode heeds all branches. */
static const double LEAST_ROAMING = 0.03, MOST_ROAMING = 0.4;

/* --fail. A run gets so many failures one by one, and a sweep tries about so many of its calls. */
enum { MOST_SINGLE_FAILURES = 2, MOST_SWEPT_CALLS = 128 };
enum { MOST_WAITING_FAILURES = 4096, FAILURES_A_BATCH = 32 };
static const double FAILURES_SHARE = 3;

enum {
    MAX_SETBACKS = 32, /* Runs in a row that get no further with the assumptions. */
    ATTEMPTS_A_DOUBLING = 2,
};

enum { MOST_WAITING_PATHS = 512, FLIP_TRACES_BUDGET = 32 << 20, FLIP_TRIES_A_DOUBLING = 4 };
enum { MOST_WAITING_LESSER_PATHS = 32, MOST_SWEEPS = 64 };
static const double FLIP_SHIFT_CHANCE = 0.3;
static const double SHALLOW_PART = 0.8; /* Of the least depth at which a check has been tried. */

enum { MOST_CORRECTED_INPUTS = 512 };

enum {
    TRACED_BATCH = 8,
    MOST_REPEATS = 8, /* Mutants in a batch that have been run before. */
    FIRST_FAST_BATCH = 8,
    MOST_FAST_BATCH = 256,
    FAST_BATCH_BYTES = 256 << 10,
    LONGEST_REMEMBERED = 64, /* In bytes. Longer mutants seldom repeat. */
    CONFIRMED_FAILURES_A_DOUBLING = 8,
};
static const double FAST_BATCH_WORK = 1e6;
static const double LESSER_MUTANT_REWARD = 0.05; /* For its odds. New coverage earns 1. */
static const float TRAIT_GAIN_REWARD = 2;        /* For its traits. Lesser feedback earns 1. */
static const double USUAL_MUTANT_WEIGHT = 1.0 / 512;

enum { EXPANSION_BATCH = 64, NEGATIONS_A_BRANCH = 3 }; /* The latter on one path. */
static const double EXPANSION_INSERTION_CHANCE = 0.4;

enum { SURVEY_MOST_PROBES = 2048, SURVEY_MOST_MISSES = 48 };
enum { SURVEY_GROWTH = 16, SURVEY_LEAST_LOSS = 4 }; /* In bytes; in steps. */
static const double SURVEY_LOSS_LEFT = 0.5;         /* At most, once the frame has grown too. */
enum { LENGTHS_BATCH = 32, MUTANTS_A_PROBE = 4, BARREN_SURVEYS_A_DOUBLING = 4 };
static const double RECORD_EDIT_CHANCE = 0.3, RECORD_DELETION_CHANCE = 0.3;

enum { MOST_REPAIR_RUNS = 16, CHECKSUM_CREDIT = 64 };
static const double UNFORCED_CHANCE =
    1.0 / 16; /* For a batch, since a wrong checksum has code too. */

/* A harness's own mutator may make a mutant twice as long as its seeds, or this long. */
enum { CUSTOM_BATCH = 32, LEAST_CUSTOM_ROOM = 4096 };

enum {
    CLIMB_MAX_MENDS = 5,
    CLIMB_MAX_MISSES = 64,
    CLIMB_NEAR_COUNT = 12, /* The most bytes that one edit near the target adds or removes. */
    CLIMB_FAR_COUNT = 512, /* And another edit, unless the text is longer. */
    CLIMB_FLAT_COUNT = 24,
    CLIMB_LAST_TESTS = 4,     /* At the end of a path, so many hidden branches are flipped too. */
    CLIMB_PRESUMED_EDITS = 4, /* So many count as kept before any is made. */
    CLIMB_EDITS_PER_KEPT = 3,
    CLIMB_REACH = 256, /* How many candidates before the target may be tests of its bytes. */
};

/* The chances that... */
static const double CLIMB_ENRICHING = 0.25; /* a target without a condition gets a richer path; */
static const double CLIMB_ROAMING = 0.25;   /* a test is drawn from the whole path, */
static const double CLIMB_ON_TARGET = 0.5;  /* or else from those of the target's bytes; */
static const double CLIMB_MENDING_LAST = 2.0 / 3; /* the path's last test is the one to mend; */
static const double CLIMB_EDITING = 7.0 / 8;      /* a change is an edit, at most; */
static const double CLIMB_SOLVED_EDIT = 0.25;     /* an edit inserts a solution, */
static const double CLIMB_FLATTENING = 1.0 / 6;   /* or else flattens the text; */
static const double CLIMB_NEAR = 2.0 / 3;         /* text is resized near the target, */
static const double CLIMB_GROWING_NEAR = 2.0 / 3; /* and grows there, */
static const double CLIMB_GROWING_BLINDLY = 0.5;  /* or grows when the target reads no byte; */
static const double CLIMB_REPEATING = 0.75;       /* it grows by the byte that is there; */
static const double CLIMB_SHRINKING = 1.0 / 3;    /* a shorter path replaces one as rich; */
static const double CLIMB_RENEWING = 0.25;        /* on a new base, the target is relaxed again. */

enum { BASELINE_TRACES_BUDGET = 96 << 20 }; /* Of dfs and cgs. Their other limits are their own. */

enum { LONGEST_PROOF_START = 16 << 10 }; /* In bytes. */
enum { EXHAUSTIVE_TRACES_BUDGET = 16 << 20, EXHAUSTIVE_MOST_FRAMES = 1 << 12, CONFIRMATIONS = 200 };
