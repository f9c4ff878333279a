// The shader that compute.rs builds: each group sums 64 floats.

StructuredBuffer<float> numbers : register(t0);
RWByteAddressBuffer sums : register(u1);
groupshared float partial[64];

[numthreads(64, 1, 1)]
void sum(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex)
{
    partial[lane] = numbers[thread.x];
    for (uint stride = 32; stride != 0; stride /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (lane < stride)
        {
            partial[lane] += partial[lane + stride];
        }
    }
    if (lane == 0)
    {
        sums.Store<float>(group.x * 4, partial[lane]);
    }
}
