//! Describes a graphics pipeline and a compute kernel to AMD's drivers, and reads both back.
//!
//! Run it with `cargo run --example amdgpu_notes`.

use dxpack::amdgpu::hsa::{AddressSpace, Argument, Kernel, Metadata, ValueKind};
use dxpack::amdgpu::pal::{Builder, ProgramInfo, Stage};
use dxpack::amdgpu::{Dialect, Map, Notes, Syntax};

fn pipeline() -> dxpack::Result<Notes> {
    let mut builder = Builder::new("gfx1030", Dialect::Today)?;

    // The front end's bits of SPI_PS_INPUT_ENA are ORed with the code generator's.
    let pipeline =
        Map::new().with(".api", "Vulkan").with(".registers", Map::new().with(0xA1B3, 0x100));
    builder.set_front_end_metadata(
        Map::new().with("amdpal.version", [2, 6]).with("amdpal.pipelines", [pipeline]),
    )?;

    builder.add_entry(Stage::Vs, "place", &ProgramInfo::new(13, 8))?;
    let mut shade = ProgramInfo::new(24, 16);
    shade.scratch_size = 40;
    (shade.ps_input_enable, shade.ps_input_address) = (0x2, 0x102);
    builder.add_entry(Stage::Ps, "shade", &shade)?;
    builder.finish()
}

fn kernel() -> dxpack::Result<Notes> {
    let mut values = Argument::new(ValueKind::GlobalBuffer, 0, 8);
    values.address_space = Some(AddressSpace::Global);
    let factor = Argument::new(ValueKind::ByValue, 8, 4);
    let mut kernel = Kernel::new("scale").with_argument(values).with_argument(factor);
    (kernel.vgpr_count, kernel.sgpr_count, kernel.kernarg_segment_align) = (4, 12, 8);

    let mut metadata = Metadata::new(5, "gfx90a:xnack-")?;
    metadata.kernels.push(kernel);
    Ok(Notes::new([metadata.into_note()?]))
}

fn main() -> dxpack::Result<()> {
    for notes in [pipeline()?, kernel()?] {
        // `add_to_elf` puts the notes into an object that already holds the code.
        let object = notes.to_elf()?;
        println!("; an object of {} bytes", object.len());
        println!("{}", Notes::from_elf(&object)?.to_directives(Syntax::default())?);
    }
    Ok(())
}
