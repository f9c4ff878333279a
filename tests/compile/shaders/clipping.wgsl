// Clip distances that fill more than one register.
enable clip_distances;
struct Clipped { @builtin(clip_distances) distances: array<f32, 6>, @builtin(position) position: vec4f, @location(0) at: vec2f }

@vertex
fn main(@location(0) place: vec4f) -> Clipped {
    var out = Clipped(array<f32, 6>(), place, place.xy);
    for (var plane = 0; plane < 6; plane++) { out.distances[plane] = place.w - place[plane / 2]; }
    return out;
}
