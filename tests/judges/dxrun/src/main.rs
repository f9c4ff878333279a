//! Runs DXIL on a Vulkan device through dxil-spirv. It runs once and frees nothing.
//!
//! ```text
//! dxrun spirv   IN.dxil OUT.spv
//! dxrun compute IN.dxil X,Y,Z RESOURCE...
//! dxrun draw    VS.dxil PS.dxil VERTICES RESOURCE...     (a vertex is float3, float2)
//! dxrun mesh    AS.dxil MS.dxil PS.dxil RESOURCE...      (one group; `-` for no AS.dxil)
//! ```
//!
//! | RESOURCE | Binds, in space 0 |
//! |---|---|
//! | `t0=FILE`, `u0=FILE`, `b0=FILE` | A buffer |
//! | `h3=FILE` | A buffer in the descriptor heap |
//! | `t0=FILE:WxH`, `u0=FILE:WxH`, `o0=FILE:WxH` | An RGBA32F texture, UAV or render target |
//! | `s0` | A sampler that takes the nearest texel and clamps |
//! | `t0=FILE:scene` | An acceleration structure with these triangles: see `scene.rs` |
//! | `t0.2=…`, and so on | Element 2 of the array that starts at that register |
//!
//! What `u`, `h` and `o` hold afterwards goes to `FILE.out`.
//!
//! A shader that is SPIR-V already runs as it is. It finds `t`N at binding N of set 0, `u`N at
//! 1000 + N, `b`N at 2000 + N and `s`N at 3000 + N.

#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Vulkan or dxil-spirv")]

mod gpu;
mod pipeline;
mod resource;
mod scene;
mod translate;

use std::fs;
use std::process::ExitCode;

use gpu::Gpu;
use resource::Resource;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: dxrun spirv IN.dxil OUT.spv
       dxrun compute IN.dxil X,Y,Z RESOURCE...
       dxrun draw VS.dxil PS.dxil VERTICES RESOURCE...
       dxrun mesh AS.dxil MS.dxil PS.dxil RESOURCE...";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match unsafe { run(&arguments) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

unsafe fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["spirv", shader, output] => {
            let words = translate::to_spirv(shader, None)?;
            Ok(fs::write(output, Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)))?)
        }
        ["compute", shader, groups, resources @ ..] => {
            let groups =
                groups.split(',').map(str::parse).collect::<std::result::Result<Vec<_>, _>>()?;
            let groups = groups.try_into().map_err(|_| USAGE)?;
            submit(resources, |gpu, resources| pipeline::dispatch(gpu, resources, shader, groups))
        }
        ["draw", vertex_shader, pixel_shader, vertices, resources @ ..] => {
            let vertices = fs::read(vertices)?;
            submit(resources, |gpu, resources| {
                pipeline::draw(gpu, resources, vertex_shader, pixel_shader, &vertices)
            })
        }
        ["mesh", task_shader, mesh_shader, pixel_shader, resources @ ..] => {
            // With wider vectors or AVX-512, lavapipe's LLVM aborts on a shader that culls primitives.
            std::env::set_var("LP_NATIVE_VECTOR_WIDTH", "128");
            std::env::set_var("GALLIUM_OVERRIDE_CPU_CAPS", "avx");
            let task_shader = Some(*task_shader).filter(|&path| path != "-");
            submit(resources, |gpu, resources| {
                pipeline::draw_mesh(gpu, resources, task_shader, mesh_shader, pixel_shader)
            })
        }
        _ => Err(USAGE.into()),
    }
}

/// Creates the resources, runs the commands that `record` adds, and saves what they wrote.
unsafe fn submit(
    resources: &[&str],
    record: impl FnOnce(&Gpu, &[Resource]) -> Result<()>,
) -> Result<()> {
    let gpu = Gpu::open()?;
    let resources = resources.iter().map(|argument| Resource::create(&gpu, argument));
    let resources = resources.collect::<Result<Vec<_>>>()?;
    record(&gpu, &resources)?;
    gpu.submit_and_wait()?;
    resources.iter().try_for_each(|resource| resource.save())
}
