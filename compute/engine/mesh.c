#include "compute/engine/mesh.h"

#include <math.h>

Spread spread_thinned(Spread spread, double effort)
{
    const unsigned points = spread_points(&spread),
                   fewer = (unsigned)fmax(7, points * fmin(effort, 1)) | 1U;
    if (effort > 0 && effort < 1 && fewer < points)
        spread.points = fewer;
    return spread;
}

static bool varies(const Mesh *mesh, size_t index)
{
    const Parameter *parameter = &mesh->values->model->parameters[index];
    const Spread *spread = &mesh->settings[index].spread;
    return spread->width > 0 && spread_points(spread) > 1 && parameter->role != ROLE_ANGLE &&
           (parameter->length < 0 ||
            mesh->settings[parameter->length].value >= (double)parameter->entry);
}

bool mesh_load(Mesh *mesh, Values *values, const Setting *settings, const Method *method,
               Notes *notes, Error *error)
{
    const Model *model = values->model;
    mesh->values = values;
    mesh->settings = settings;
    mesh->cutoff = method->cutoff;
    mesh->varying = 0;
    values_load(values, settings);
    if (!values_check(values, notes, error))
        return false;
    size_t room = 0;
    double size = 1;
    for (size_t i = 0; i < model->parameter_count; i++) {
        if (varies(mesh, i)) {
            mesh->varying |= UINT64_C(1) << i;
            room += 2 * (size_t)spread_points(&settings[i].spread);
            size *= spread_points(&settings[i].spread);
        }
    }
    if (size > MESH_POINTS_MAX)
        return FAIL(
            error, ERROR_USAGE,
            "%s: the dispersity mesh has %.3g points and the limit is %.0e; lower some _pd_n",
            model->name, size, MESH_POINTS_MAX);
    if (!doubles_reserve(&mesh->storage, room, error))
        return false;
    double *points = mesh->storage.at;
    for (uint64_t left = mesh->varying; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        const Spread spread = spread_thinned(settings[i].spread, method->effort);
        double *weights = points + spread_points(&spread);
        const size_t count =
            spread_sample(&spread, &model->parameters[i], settings[i].value, points, weights);
        if (count == 0)
            return FAIL(error, ERROR_USAGE,
                        "no point of the distribution of %s is within its limits",
                        model->parameters[i].name);
        mesh->axes[i] = (MeshAxis){(unsigned)count, points, weights};
        points = weights + count;
    }
    return true;
}

size_t mesh_size(const Mesh *mesh, uint64_t parameters)
{
    size_t size = 1;
    for (; parameters; parameters &= parameters - 1)
        size *= mesh->axes[__builtin_ctzll(parameters)].count;
    return size;
}

double mesh_visit(const Mesh *mesh, uint64_t parameters, size_t index)
{
    double weight = 1;
    for (unsigned rest = (unsigned)index; parameters; parameters &= parameters - 1) {
        const int i = __builtin_ctzll(parameters);
        const MeshAxis *axis = &mesh->axes[i];
        const unsigned place = rest % axis->count;
        rest /= axis->count;
        mesh->values->value[i] = axis->points[place];
        weight *= axis->weights[place];
    }
    return weight;
}

unsigned mesh_rules(const Mesh *mesh)
{
    const Model *model = mesh->values->model;
    unsigned rules = 0;
    for (size_t i = 0; i < model->rule_count; i++)
        if (model->physics->rule_inputs[i].parameters & mesh->varying)
            rules |= 1U << i;
    return rules & ~model->physics->central_rules;
}

bool mesh_body(const Mesh *mesh, size_t radius_mode, const Method *method, Body *body, Error *error)
{
    Values *values = mesh->values;
    const Physics *physics = values->model->physics;
    Formula *radius = radius_mode ? values_radius(values, radius_mode, error) : NULL;
    if (radius_mode && !radius)
        return false;
    const unsigned rules = mesh_rules(mesh);
    Inputs inputs = inputs_join(values_known_inputs(values, KNOWN_VOLUME),
                                values_known_inputs(values, KNOWN_SHELL_VOLUME));
    if (radius)
        inputs = inputs_join(inputs, physics->radius_inputs[radius_mode - 1]);
    for (unsigned left = rules; left; left &= left - 1)
        inputs = inputs_join(inputs, physics->rule_inputs[__builtin_ctz(left)]);
    const uint64_t walked = mesh->cutoff > 0 ? mesh->varying : mesh->varying & inputs.parameters;
    const uint64_t derived = values_affected(values, inputs, walked);
    Body sum = {0};
    for (size_t i = 0, size = mesh_size(mesh, walked); i < size; i++) {
        if ((i + 1) % (1 << 18) == 0 && !method_proceed(method, 0, error))
            return false;
        const double weight = mesh_visit(mesh, walked, i);
        values_derive(values, derived);
        if (weight < mesh->cutoff || !values_valid(values, rules))
            continue;
        sum.total_weight += weight;
        sum.form_volume += weight * values_known(values, KNOWN_VOLUME, NAN);
        sum.shell_volume += weight * values_known(values, KNOWN_SHELL_VOLUME, NAN);
        sum.radius += weight * (radius ? formula_value(radius) : NAN);
    }
    const double total = sum.total_weight;
    *body =
        (Body){total, sum.form_volume / total, sum.shell_volume / total, sum.radius / total, NAN};
    if (!(total > 0))
        return FAIL(error, ERROR_USAGE, "%s: no point of the distribution is %s",
                    values->model->name,
                    mesh->cutoff > 0 ? "valid and over the weight cut-off" : "valid");
    if (physics->known[KNOWN_SHELL_VOLUME] >= 0 && !isfinite(body->shell_volume))
        return FAIL(error, ERROR_COMPUTE, "%s: these values give no finite volume",
                    values->model->name);
    return true;
}

static void widen_reach(const Values *values, Reach *reach)
{
    reach->extent = fmax(reach->extent, values_known(values, KNOWN_EXTENT, NAN));
    reach->width = fmax(reach->width, values_known(values, KNOWN_WIDTH, 0));
    reach->k_count = fmax(reach->k_count, values_known(values, KNOWN_K_COUNT, 1));
    reach->u_span = fmax(reach->u_span, values_known(values, KNOWN_U_SPAN, 0));
    reach->v_span = fmax(reach->v_span, values_known(values, KNOWN_V_SPAN, 0));
}

/* One wedge must serve every point, so it must be a multiple of each point's own. */
static double common_wedge(const Mesh *mesh)
{
    const Inputs inputs = values_known_inputs(mesh->values, KNOWN_WEDGE);
    const uint64_t walked = inputs.parameters & mesh->varying;
    double common = values_known(mesh->values, KNOWN_WEDGE, 360);
    for (size_t i = 0, size = walked ? mesh_size(mesh, walked) : 0; i < size && common < 360; i++) {
        mesh_visit(mesh, walked, i);
        values_derive(mesh->values, inputs.derived);
        const double own = values_known(mesh->values, KNOWN_WEDGE, 360);
        const double ratio = fmax(own, common) / fmin(own, common);
        common = fabs(ratio - rint(ratio)) < 1e-9 ? fmax(own, common) : 360;
    }
    return common > 0 && common <= 360 ? common : 360;
}

Reach mesh_reach(const Mesh *mesh)
{
    Values *values = mesh->values;
    Reach reach = {.extent = NAN};
    values_load(values, mesh->settings);
    widen_reach(values, &reach);
    reach.wedge = common_wedge(mesh);

    /* Sizes grow or shrink steadily with each parameter, so their largest are at corners. */
    Inputs inputs = {0};
    for (Known known = KNOWN_EXTENT; known <= KNOWN_V_SPAN; known++)
        inputs = inputs_join(inputs, values_known_inputs(values, known));
    uint64_t walked = 0;
    for (uint64_t left = inputs.parameters & mesh->varying; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        values->value[i] = mesh->axes[i].points[0];
        walked |= (uint64_t)(mesh->axes[i].count > 1) << i;
    }
    for (uint64_t upper = walked; mesh->varying; upper = (upper - 1) & walked) {
        for (uint64_t left = walked; left; left &= left - 1) {
            const int i = __builtin_ctzll(left);
            values->value[i] = mesh->axes[i].points[upper >> i & 1 ? mesh->axes[i].count - 1 : 0];
        }
        values_derive(values, inputs.derived);
        widen_reach(values, &reach);
        if (!upper)
            break;
    }
    if (mesh->varying)
        values_load(values, mesh->settings);
    return reach;
}
