//! The RTS0 part. Its offsets count from the start of the part's contents.

use binrw::binrw;

use super::place::Place;
use super::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorFlags, DescriptorRange, DescriptorTable,
    Filter, RangeFlags, RootConstants, RootDescriptor, RootFlags, RootParameter, RootSignature,
    SamplerFlags, StaticSampler, Version, Visibility,
};
use crate::container::pack;
use crate::info::ResourceClass;
use crate::support::code::Coded;
use crate::support::limits;
use crate::support::wire::{Reader, index, narrow, put, put_with};
use crate::{Code, Container, DigestKind, Error, PartName, Placed, Result};

coded_enum! {
    enum ParameterType {
        Table = 0,
        Constants = 1,
        Cbv = 2,
        Srv = 3,
        Uav = 4,
    }
}

#[binrw]
struct List {
    count: u32,
    offset: u32,
}

impl List {
    const SIZE: usize = 8;

    fn new(count: usize, offset: usize) -> Result<Self> {
        Ok(Self { count: narrow(count, "a count")?, offset: narrow(offset, "an offset")? })
    }
}

#[binrw]
struct Header {
    version: Code<Version>,
    parameters: List,
    samplers: List,
    flags: RootFlags,
}

impl Header {
    const SIZE: usize = 24;
}

#[binrw]
struct ParameterRecord {
    kind: Code<ParameterType>,
    visibility: Code<Visibility>,
    payload_offset: u32,
}

impl ParameterRecord {
    const SIZE: usize = 12;
}

#[binrw]
struct ConstantsRecord {
    register: u32,
    space: u32,
    count: u32,
}

#[binrw]
#[brw(import(version: Version))]
struct DescriptorRecord {
    register: u32,
    space: u32,
    #[brw(if(version >= Version::V1_1))]
    flags: DescriptorFlags,
}

#[binrw]
#[brw(import(version: Version))]
struct RangeRecord {
    class: Code<ResourceClass>,
    count: u32,
    register: u32,
    space: u32,
    #[brw(if(version >= Version::V1_1))]
    flags: RangeFlags,
    offset: u32,
}

#[binrw]
#[brw(import(version: Version))]
struct SamplerRecord {
    filter: Code<Filter>,
    address: [Code<AddressMode>; 3],
    mip_lod_bias: f32,
    max_anisotropy: u32,
    comparison_func: Code<ComparisonFunc>,
    border_color: Code<BorderColor>,
    min_lod: f32,
    max_lod: f32,
    register: u32,
    space: u32,
    visibility: Code<Visibility>,
    #[brw(if(version >= Version::V1_2))]
    flags: SamplerFlags,
}

impl RootSignature {
    /// Whether a file starts like the contents of an RTS0 part, with no container around it. No
    /// text and no other kind of file that dxpack reads does.
    pub fn is_bare_part(bytes: &[u8]) -> bool {
        let header = Reader::new(bytes).record::<Header>("the root signature's header");
        header.is_ok_and(|header| header.version.known().is_some())
    }

    /// Reads the contents of an RTS0 part, without [checking](Self::check) them.
    ///
    /// Gaps and the order of records are not kept, so [`to_bytes`](Self::to_bytes) gives the same
    /// bytes back only for the layout that Microsoft's compilers write.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let header: Header = Reader::new(bytes).record("the root signature's header")?;
        let version = known(header.version, "root-signature version number")?;
        let mut part = PartReader { bytes, version, entries: 0 };
        Ok(Self {
            version,
            flags: header.flags,
            parameters: part.list(header.parameters, Place::Parameter, PartReader::parameter)?,
            static_samplers: part.list(header.samplers, Place::Sampler, PartReader::sampler)?,
        })
    }

    /// The contents of an RTS0 part. Only flags that the version has no field for are refused;
    /// [`check`](Self::check) checks the rest.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        for (place, entry) in self.entries() {
            entry.check_storable(self.version).map_err(|error| Placed { place, error })?;
        }
        let payloads_start = Header::SIZE + ParameterRecord::SIZE * self.parameters.len();
        let mut records = Vec::new();
        let mut payloads = Vec::new();
        for parameter in &self.parameters {
            let offset = payloads_start + payloads.len();
            records.push(ParameterRecord {
                kind: write_payload(&mut payloads, parameter, offset, self.version)?.into(),
                visibility: parameter.visibility().into(),
                payload_offset: narrow(offset, "an offset")?,
            });
        }
        let header = Header {
            version: self.version.into(),
            parameters: List::new(records.len(), Header::SIZE)?,
            samplers: List::new(self.static_samplers.len(), payloads_start + payloads.len())?,
            flags: self.flags,
        };
        let mut out = Vec::new();
        put(&mut out, &header)?;
        put(&mut out, &records)?;
        out.append(&mut payloads);
        for sampler in &self.static_samplers {
            put_with(&mut out, &SamplerRecord::from(sampler), (self.version,))?;
        }
        Ok(out)
    }

    /// [Checks](Self::check) the signature and packs it alone into a signed container,
    /// which is what `ID3D12Device::CreateRootSignature` takes.
    pub fn to_container(&self) -> Result<Vec<u8>> {
        self.check()?;
        pack(&[(PartName::RTS0, self.to_bytes()?)], DigestKind::Retail)
    }
}

impl Container<'_> {
    /// Decodes the RTS0 part, if there is one.
    pub fn root_signature(&self) -> Result<Option<RootSignature>> {
        let decoded = self.part(PartName::RTS0).map(RootSignature::parse);
        decoded.transpose().map_err(|error| error.within(PartName::RTS0))
    }
}

fn known<E: Coded>(code: Code<E>, what: &str) -> Result<E> {
    code.known().ok_or_else(|| Error::invalid(format!("{code} is not a known {what}")))
}

struct PartReader<'a> {
    bytes: &'a [u8],
    version: Version,
    /// Counted over the whole part, because many tables may point at the same ranges.
    entries: usize,
}

impl PartReader<'_> {
    fn list<T, P: std::fmt::Display>(
        &mut self,
        list: List,
        place: impl Fn(usize) -> P,
        read: impl Fn(&mut Self, &mut Reader<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut reader = Reader::at(self.bytes, index(list.offset));
        let items = (0..index(list.count)).map(|number| {
            self.entries = limits::ROOT_ENTRIES.check(self.entries + 1)?;
            let start = reader.position();
            read(self, &mut reader).map_err(|error| error.within(place(number)).at_offset(start))
        });
        let items = items.collect::<Result<_>>()?;
        // Microsoft's reader checks where a list lies even if it is empty.
        reader.take(0, "an empty list").map(|_| items)
    }

    fn parameter(&mut self, reader: &mut Reader<'_>) -> Result<RootParameter> {
        let record: ParameterRecord = reader.record("its record")?;
        let visibility = known(record.visibility, "shader visibility")?;
        let mut payload = Reader::at(self.bytes, index(record.payload_offset));
        let variant = match known(record.kind, "parameter type")? {
            ParameterType::Table => {
                let list = payload.record("its table")?;
                let ranges = self.list(list, |number| format!("range {number}"), Self::range)?;
                return Ok(DescriptorTable { ranges, visibility }.into());
            }
            ParameterType::Constants => {
                let ConstantsRecord { register, space, count } = payload.record("its payload")?;
                return Ok(RootConstants { register, space, count, visibility }.into());
            }
            ParameterType::Cbv => RootParameter::Cbv,
            ParameterType::Srv => RootParameter::Srv,
            ParameterType::Uav => RootParameter::Uav,
        };
        let DescriptorRecord { register, space, flags } =
            payload.record_with((self.version,), "its descriptor")?;
        Ok(variant(RootDescriptor { register, space, flags, visibility }))
    }

    fn range(&mut self, reader: &mut Reader<'_>) -> Result<DescriptorRange> {
        let RangeRecord { class, count, register, space, flags, offset } =
            reader.record_with((self.version,), "its record")?;
        let class = known(class, "range type")?;
        Ok(DescriptorRange { class, register, space, count, offset, flags })
    }

    fn sampler(&mut self, reader: &mut Reader<'_>) -> Result<StaticSampler> {
        let record: SamplerRecord = reader.record_with((self.version,), "its record")?;
        let [u, v, w] = record.address.map(|mode| known(mode, "address mode"));
        Ok(StaticSampler {
            register: record.register,
            space: record.space,
            filter: known(record.filter, "filter")?,
            address_u: u?,
            address_v: v?,
            address_w: w?,
            mip_lod_bias: record.mip_lod_bias,
            max_anisotropy: record.max_anisotropy,
            comparison_func: record.comparison_func,
            border_color: record.border_color,
            min_lod: record.min_lod,
            max_lod: record.max_lod,
            flags: record.flags,
            visibility: known(record.visibility, "shader visibility")?,
        })
    }
}

/// `start` is where the payload will lie in the part.
fn write_payload(
    out: &mut Vec<u8>,
    parameter: &RootParameter,
    start: usize,
    version: Version,
) -> Result<ParameterType> {
    let (kind, &RootDescriptor { register, space, flags, .. }) = match parameter {
        RootParameter::Table(table) => {
            put(out, &List::new(table.ranges.len(), start + List::SIZE)?)?;
            for &DescriptorRange { class, register, space, count, offset, flags } in &table.ranges {
                let class = class.into();
                let record = RangeRecord { class, count, register, space, flags, offset };
                put_with(out, &record, (version,))?;
            }
            return Ok(ParameterType::Table);
        }
        &RootParameter::Constants(RootConstants { register, space, count, .. }) => {
            put(out, &ConstantsRecord { register, space, count })?;
            return Ok(ParameterType::Constants);
        }
        RootParameter::Cbv(view) => (ParameterType::Cbv, view),
        RootParameter::Srv(view) => (ParameterType::Srv, view),
        RootParameter::Uav(view) => (ParameterType::Uav, view),
    };
    put_with(out, &DescriptorRecord { register, space, flags }, (version,))?;
    Ok(kind)
}

impl From<&StaticSampler> for SamplerRecord {
    fn from(sampler: &StaticSampler) -> Self {
        Self {
            filter: sampler.filter.into(),
            address: [sampler.address_u, sampler.address_v, sampler.address_w].map(Code::from),
            mip_lod_bias: sampler.mip_lod_bias,
            max_anisotropy: sampler.max_anisotropy,
            comparison_func: sampler.comparison_func,
            border_color: sampler.border_color,
            min_lod: sampler.min_lod,
            max_lod: sampler.max_lod,
            register: sampler.register,
            space: sampler.space,
            visibility: sampler.visibility.into(),
            flags: sampler.flags,
        }
    }
}
