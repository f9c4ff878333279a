#include "look.hlsli"

float4 main(float depth : DEPTH) : SV_Target {
    return float4(color, saturate(depth * fade.x + fade.y));
}
