// 16-bit and 64-bit numbers, in every kind of memory.
enable f16, wgpu_int16, wgpu_f64;
struct Halves { one: f16, three: vec3h, turn: mat3x2h, wide: mat2x4h, small: vec2<i16>, count: u16, single: f32 }
struct Longs { signed: i64, pair: vec2<u64>, three: vec3<i64>, double: f64, turn: mat2x2<f64> }
@group(0) @binding(0) var<uniform> uniform_halves: Halves;
@group(0) @binding(1) var<storage, read_write> halves: array<Halves>;
@group(0) @binding(2) var<uniform> uniform_longs: Longs;
@group(0) @binding(3) var<storage, read_write> longs: array<Longs>;
@group(0) @binding(4) var<storage, read_write> extremes: array<atomic<i64>, 2>;
@group(0) @binding(5) var depths: texture_storage_2d<r64uint, atomic>;
var<workgroup> shared_halves: array<Halves, 2>;
var<workgroup> total: atomic<u64>;

@compute @workgroup_size(2)
fn narrow(@builtin(local_invocation_index) index: u32) {
    var h = uniform_halves;
    h.three = normalize(h.three) * clamp(h.one, 0h, 1h) + cross(h.three, halves[index].three) % 3h;
    h.one = dot(h.turn * h.three, uniform_halves.turn[index]) + uniform_halves.wide[index][index] + f16(h.single);
    h.one += sin(h.one) + pow(h.one, 2h) + ldexp(h.one, 3) + frexp(h.one).fract + modf(h.one).whole + sign(h.one);
    h.small = (h.small / h.small.yx) >> vec2(index) | vec2(i16(h.one));
    h.count = max(h.count % u16(index), bitcast<u16>(h.one)) + u16(abs(h.small.x));
    h.single = bitcast<f32>(h.three.xy) + f32(u32(h.one)) + f32(bitcast<vec2h>(index).y);
    shared_halves[index] = h;
    workgroupBarrier();
    halves[index] = shared_halves[1 - index];
}

@compute @workgroup_size(2)
fn wide(@builtin(local_invocation_index) index: u32) {
    var l = longs[index];
    l.signed = l.signed / uniform_longs.three[index] + dot(l.three, l.three) + abs(l.signed) + sign(l.signed) + i64(f32(index));
    l.pair = clamp(l.pair << vec2(index), uniform_longs.pair, vec2(0xFFFFFFFFFFFFFFFFlu)) % bitcast<vec2<u64>>(l.three.xy);
    l.double = fma(l.double, uniform_longs.double, 0.5lf) / f64(index) + max(abs(l.double), f64(l.signed));
    l.three.z = i64(l.double);
    l.turn = l.turn * uniform_longs.turn;
    longs[index] = l;
}

@compute @workgroup_size(2)
fn wide_atomics(@builtin(local_invocation_index) index: u32) {
    let old = atomicAdd(&total, u64(index)) + atomicCompareExchangeWeak(&total, 1lu, 2lu).old_value + atomicLoad(&total);
    atomicMin(&extremes[index], i64(old));
    atomicStore(&extremes[0], atomicSub(&extremes[1], 3li));
    textureAtomicMax(depths, vec2(index), old);
}

@vertex
fn narrow_input(@location(0) place: vec4h) -> @builtin(position) vec4f { return vec4f(place); }

@fragment
fn narrow_output(@location(0) color: vec3h, @location(1) alpha: f32) -> @location(0) vec4h { return vec4(color, f16(alpha)); }
