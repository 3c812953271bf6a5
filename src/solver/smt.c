/* Z3 turns the slice into a circuit and gives that to its SAT solver. It is stopped by its own
 * count of work and never by the clock, so a query gets the same answer on a slow machine as on a
 * fast one. A context takes long to make, and is made only when a query needs it. */
#include "solver/smt.h"

#include "solver/budget.h"
#include "solver/encode.h"

/* A context keeps every term that it has made, so it is replaced after this many. */
enum { MOST_TERMS = 200000 };

struct smt {
    Z3_context z3;              /* NULL until needed. */
    Z3_tactic tactics[2];       /* Without and with floating point. */
    uint64_t ticks, terms_made; /* In this context. */
    ARRAY(Z3_ast) terms;        /* By slot. */
};

struct smt *smt_create(void)
{
    return memory_new(1, sizeof(struct smt));
}

void smt_reset(struct smt *smt)
{
    if (!smt->z3)
        return;
    for (size_t i = 0; i < LENGTH(smt->tactics); i++)
        Z3_tactic_dec_ref(smt->z3, smt->tactics[i]);
    Z3_del_context(smt->z3);
    smt->z3 = NULL;
    smt->ticks = smt->terms_made = 0;
}

void smt_destroy(struct smt *smt)
{
    smt_reset(smt);
    ARRAY_FREE(smt->terms);
    free(smt);
}

/* The named tactics, one after the other. The caller owns a reference. */
static Z3_tactic make_pipeline(Z3_context z3, const char *const *names, size_t count)
{
    Z3_tactic first = Z3_mk_tactic(z3, names[0]);
    Z3_tactic_inc_ref(z3, first);
    if (count == 1)
        return first;
    Z3_tactic rest = make_pipeline(z3, names + 1, count - 1);
    Z3_tactic all = Z3_tactic_and_then(z3, first, rest);
    Z3_tactic_inc_ref(z3, all);
    Z3_tactic_dec_ref(z3, first);
    Z3_tactic_dec_ref(z3, rest);
    return all;
}

static void open_context(struct smt *smt)
{
    static const char *const pipeline[] = {
        "simplify", "fpa2bv", /* Only for floating point. */
        "simplify", "propagate-values", "solve-eqs", "max-bv-sharing", "bit-blast", "sat",
    };
    /* Results that SMT-LIB leaves open are never used, and must not become unknown functions. */
    Z3_global_param_set("rewriter.hi_fp_unspecified", "true");
    Z3_config config = Z3_mk_config();
    smt->z3 = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(smt->z3, NULL);
    smt->tactics[false] = make_pipeline(smt->z3, pipeline + 2, LENGTH(pipeline) - 2);
    smt->tactics[true] = make_pipeline(smt->z3, pipeline, LENGTH(pipeline));
}

static Z3_solver make_solver(const struct smt *smt, const struct slice *slice, int64_t ticks)
{
    Z3_context z3 = smt->z3;
    bool has_floats = false;
    ARRAY_EACH(step, slice->tape.steps)
        has_floats |= step->op >= OP_FADD;
    Z3_solver solver = Z3_mk_solver_from_tactic(z3, smt->tactics[has_floats]);
    Z3_solver_inc_ref(z3, solver);
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), (unsigned)ticks);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver, params);
    Z3_params_dec_ref(z3, params);
    return solver;
}

static Z3_ast declare(Z3_context z3, Z3_solver solver, const struct variable *variable)
{
    const uint32_t count = byte_set_count(&variable->set);
    if (count == 1)
        return encode_number(z3, byte_set_select(&variable->set, 0), 8);
    Z3_ast byte = Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)variable->slot), Z3_mk_bv_sort(z3, 8));
    if (count < BYTE_VALUES)
        Z3_solver_assert(z3, solver, encode_in_set(z3, byte, &variable->set));
    return byte;
}

static void state(struct smt *smt, Z3_solver solver, const struct slice *slice)
{
    ARRAY_RESIZE(smt->terms, slice->tape.steps.count);
    Z3_ast *terms = smt->terms.items;
    terms[0] = NULL;
    for (size_t i = 1; i < smt->terms.count; i++) {
        const struct node *step = &slice->tape.steps.items[i];
        terms[i] = step->op == OP_INPUT
                       ? declare(smt->z3, solver, slice_variable(slice, step->a))
                       : encode_node(smt->z3, step, terms[node_operand(step, 0)],
                                     terms[node_operand(step, 1)], terms[node_operand(step, 2)],
                                     slice->structure->formula.tables);
    }
    ARRAY_EACH(required, slice->requirements)
        Z3_solver_assert(smt->z3, solver,
                         encode_in_arc(smt->z3, terms[required->slot], required->literal.arc));
}

static void read_model(const struct smt *smt, Z3_solver solver, struct slice *slice)
{
    Z3_model model = Z3_solver_get_model(smt->z3, solver);
    if (!model)
        return;
    Z3_model_inc_ref(smt->z3, model);
    ARRAY_EACH(variable, slice->variables) {
        Z3_ast result;
        unsigned value;
        if (variable->slot &&
            Z3_model_eval(smt->z3, model, smt->terms.items[variable->slot], true, &result) &&
            Z3_get_numeral_uint(smt->z3, result, &value))
            variable->value = (uint8_t)value;
    }
    Z3_model_dec_ref(smt->z3, model);
}

/* The work that Z3 has counted since the last call. */
static uint64_t take_ticks(struct smt *smt, Z3_solver solver)
{
    const uint64_t before = smt->ticks;
    Z3_stats stats = Z3_solver_get_statistics(smt->z3, solver);
    Z3_stats_inc_ref(smt->z3, stats);
    for (unsigned i = 0; i < Z3_stats_size(smt->z3, stats); i++)
        if (strcmp(Z3_stats_get_key(smt->z3, stats, i), "rlimit count") == 0 &&
            Z3_stats_is_uint(smt->z3, stats, i))
            smt->ticks = Z3_stats_get_uint_value(smt->z3, stats, i);
    Z3_stats_dec_ref(smt->z3, stats);
    return (uint32_t)(smt->ticks - before);
}

/* Roughly how many terms the slice comes to. */
static uint64_t count_terms(const struct slice *slice)
{
    uint64_t count = slice->requirements.count + 4 * slice->variables.count;
    ARRAY_EACH(step, slice->tape.steps)
        count += step->op == OP_LOOKUP ? 1 + step->c / 4 : 1;
    return count;
}

/* Roughly how many adders of one bit a step comes to, if that is many more than its width. */
static uint64_t count_adders(const struct node *steps, const struct node *step)
{
    const uint64_t width = step->width;
    if (step->op == OP_MUL && steps[step->b].op == OP_CONST)
        return width * (uint64_t)__builtin_popcountll(steps[step->b].value);
    const bool is_quadratic = (step->op >= OP_MUL && step->op <= OP_SREM) || step->op >= OP_FADD;
    return is_quadratic ? width * width : 0;
}

static bool is_sum(const struct node *step)
{
    return step->op == OP_ADD || step->op == OP_SUB;
}

/* Z3 shifts a sum by making a narrower copy of it, and of each sum that went into it. So a hash of
 * shifts and sums grows with the square of its length. */
static uint64_t count_copied_adders(const struct tape *tape)
{
    enum { COPIES = 16 };
    const struct node *steps = tape->steps.items;
    uint32_t *depths = memory_new(tape->steps.count, sizeof *depths); /* In shifted sums. */
    uint64_t adders = 0;
    for (size_t i = 1; i < tape->steps.count; i++) {
        const struct node *step = &steps[i];
        const bool shifts_sum = step->op == OP_SHL && is_sum(&steps[step->a]);
        if (shifts_sum || is_sum(step))
            depths[i] = MAX(depths[step->a], depths[step->b]) + shifts_sum;
        if (shifts_sum)
            adders += (uint64_t)COPIES * depths[i] * step->width;
    }
    free(depths);
    return adders;
}

/* Z3's own count stops it far too late while it builds a large circuit, and memory is gone. */
static int64_t circuit_cost(const struct slice *slice)
{
    uint64_t adders = count_copied_adders(&slice->tape);
    ARRAY_EACH(step, slice->tape.steps)
        adders += count_adders(slice->tape.steps.items, step);
    return (int64_t)adders * COST_Z3_ADDER;
}

static bool can_encode(const struct tape *tape)
{
    ARRAY_EACH(step, tape->steps)
        if (step_is_opaque(tape->steps.items, step))
            return false;
    return true;
}

enum verdict smt_solve(struct smt *smt, struct slice *slice, int64_t limit, int64_t *balance)
{
    const uint64_t terms = count_terms(slice);
    const int64_t overhead = COST_Z3_CALL + (int64_t)terms * COST_Z3_TERM;
    if (overhead > limit / 2 || circuit_cost(slice) > limit || !can_encode(&slice->tape))
        return VERDICT_UNKNOWN;
    if (smt->terms_made > MOST_TERMS)
        smt_reset(smt);
    if (!smt->z3)
        open_context(smt);
    smt->terms_made += terms;

    Z3_solver solver = make_solver(smt, slice, (limit - overhead) / COST_Z3_TICK);
    state(smt, solver, slice);
    const Z3_lbool answer = Z3_solver_check(smt->z3, solver);
    if (answer == Z3_L_TRUE)
        read_model(smt, solver, slice);
    *balance -= overhead + (int64_t)take_ticks(smt, solver) * COST_Z3_TICK;
    Z3_solver_dec_ref(smt->z3, solver);
    return answer == Z3_L_TRUE    ? VERDICT_SAT
           : answer == Z3_L_FALSE ? VERDICT_UNSAT
                                  : VERDICT_UNKNOWN;
}
