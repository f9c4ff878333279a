cbuffer Look : register(b0) {
    float3 color;
    float2 fade; // starts a new register
};
