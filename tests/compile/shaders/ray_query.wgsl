// Ray queries, with candidates of both kinds.
enable wgpu_ray_query;
@group(0) @binding(0) var scene: acceleration_structure;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

fn trace(within: acceleration_structure, direction: vec3f) -> RayIntersection {
    var query: ray_query;
    rayQueryInitialize(&query, within, RayDesc(RAY_FLAG_CULL_BACK_FACING, 0xFFu, 0.1, 100.0, vec3(0.0), direction));
    while rayQueryProceed(&query) {
        let candidate = rayQueryGetCandidateIntersection(&query);
        if candidate.kind == RAY_QUERY_INTERSECTION_AABB {
            rayQueryGenerateIntersection(&query, 10.0);
        } else if candidate.front_face && candidate.barycentrics.x < candidate.t {
            rayQueryConfirmIntersection(&query);
        } else {
            rayQueryTerminate(&query);
        }
    }
    return rayQueryGetCommittedIntersection(&query);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let hit = trace(scene, out[id.x].xyz);
    let ids = hit.instance_custom_data + hit.instance_index + hit.sbt_record_offset + hit.geometry_index + hit.primitive_index;
    out[id.x] = vec4(hit.object_to_world * vec4(hit.barycentrics, hit.t, 1) + hit.world_to_object[3], f32(ids));
}
