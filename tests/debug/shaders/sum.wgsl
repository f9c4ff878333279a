@group(0) @binding(0) var<storage, read_write> data: array<f32>;
var<private> calls: u32;
var<workgroup> partial: array<f32, 4>;

fn weigh(x: f32, sum: ptr<function, vec2f>) -> f32 {
    let doubled = x * data[1];
    (*sum).x += doubled;
    calls++;
    return doubled;
}

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var sum = vec2f(id.xy);
    for (var i = 0u; i < id.y; i++) {
        let weight = weigh(data[i], &sum);
        sum.y *= weight;
    }
    partial[id.x] = sum.x;
    data[id.x] = sum.y + partial[id.y] + f32(calls);
}
