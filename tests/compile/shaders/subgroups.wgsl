// Every operation across the lanes of a subgroup.
@group(0) @binding(0) var<storage, read_write> data: array<vec4u>;

@compute @workgroup_size(32)
fn main(@builtin(subgroup_size) size: u32, @builtin(subgroup_invocation_id) lane: u32,
        @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) count: u32) {
    let v = data[subgroup * size + lane];
    var sum = subgroupBallot(v.x > 3) + subgroupBallot() + subgroupAdd(v) + subgroupMul(v) + count;
    sum += subgroupMin(v) + vec4u(subgroupMax(vec4i(v))) + subgroupAnd(v) + subgroupOr(v) + subgroupXor(v);
    sum += subgroupExclusiveAdd(v) + subgroupExclusiveMul(v) + subgroupInclusiveAdd(v) + vec4u(subgroupInclusiveMul(vec4f(v)));
    sum += subgroupBroadcastFirst(v) + subgroupBroadcast(v, 2u) + subgroupShuffle(v, v.y % size);
    sum += subgroupShuffleUp(v, 1u) + subgroupShuffleDown(v, 1u) + subgroupShuffleXor(v, 3u);
    sum += quadBroadcast(v, 1u) + quadSwapX(v) + quadSwapY(v) + quadSwapDiagonal(v);
    data[subgroup * size + lane] = sum + u32(subgroupAll(v.x > 0)) + u32(subgroupAny(v.y > 9));
}
