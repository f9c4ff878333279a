fn main() -> dxpack::Result<()> {
    dxpack::compile::for_cargo("tint", &["shaders/tint.hlsl", "-T", "ps_6_0"])
}
