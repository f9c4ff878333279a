//! Lists all that a bitstream holds, abbreviations included. It shares no code with dxpack.

use std::collections::HashMap;

const BLOCK_INFO: u64 = 0;
const CHAR6: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Char6,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Block { id_width: u64 },
    Definition(Vec<Field>),
    Record { code: u64, abbreviation: Vec<Field>, operands: Vec<u64> },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The ids of the blocks around it, the outermost first.
    pub blocks: Vec<u64>,
    pub item: Item,
}

pub fn entries(bitcode: &[u8]) -> Vec<Entry> {
    let mut reader = Reader { bitcode, at: 32, shared: HashMap::new(), entries: Vec::new() };
    assert_eq!(reader.fixed(2), 1);
    reader.block(&[]);
    reader.entries
}

struct Reader<'a> {
    bitcode: &'a [u8],
    at: usize,
    shared: HashMap<u64, Vec<Vec<Field>>>,
    entries: Vec<Entry>,
}

impl Reader<'_> {
    fn block(&mut self, outer: &[u64]) {
        let (id, id_width) = (self.variable(8), self.variable(4));
        self.at = self.at.next_multiple_of(32) + 32;
        let blocks = [outer, &[id]].concat();
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        let mut described_block = 0;
        self.entries.push(Entry { blocks: blocks.clone(), item: Item::Block { id_width } });
        loop {
            let item = match self.fixed(id_width) {
                0 => return self.at = self.at.next_multiple_of(32),
                1 => {
                    self.block(&blocks);
                    continue;
                }
                2 => {
                    let fields = Vec::from_iter((0..self.variable(5)).map(|_| self.field()));
                    match id {
                        BLOCK_INFO => self.shared.entry(described_block).or_default(),
                        _ => &mut abbreviations,
                    }
                    .push(fields.clone());
                    Item::Definition(fields)
                }
                3 => {
                    let (code, operands) = (self.variable(6), self.array(Field::Variable(6)));
                    described_block = operands.first().copied().unwrap_or(0);
                    Item::Record { code, abbreviation: Vec::new(), operands }
                }
                own => self.abbreviated(&abbreviations[usize::try_from(own - 4).unwrap()]),
            };
            self.entries.push(Entry { blocks: blocks.clone(), item });
        }
    }

    fn abbreviated(&mut self, fields: &[Field]) -> Item {
        let scalars = fields.iter().take_while(|&&field| field != Field::Array);
        let mut operands = Vec::from_iter(scalars.map(|&field| self.scalar(field)));
        if let [.., Field::Array, element] = fields {
            operands.extend(self.array(*element));
        }
        Item::Record { code: operands.remove(0), abbreviation: fields.to_vec(), operands }
    }

    fn field(&mut self) -> Field {
        if self.fixed(1) == 1 {
            return Field::Literal(self.variable(8));
        }
        match self.fixed(3) {
            1 => Field::Fixed(self.variable(5)),
            2 => Field::Variable(self.variable(5)),
            3 => Field::Array,
            4 => Field::Char6,
            other => panic!("DXC writes no field of encoding {other}"),
        }
    }

    fn array(&mut self, element: Field) -> Vec<u64> {
        (0..self.variable(6)).map(|_| self.scalar(element)).collect()
    }

    fn scalar(&mut self, field: Field) -> u64 {
        match field {
            Field::Literal(number) => number,
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            Field::Char6 => CHAR6[usize::try_from(self.fixed(6)).unwrap()].into(),
            Field::Array => panic!("an array of arrays"),
        }
    }

    fn fixed(&mut self, width: u64) -> u64 {
        (0..width).fold(0, |number, bit| {
            let value = self.bitcode[self.at / 8] >> (self.at % 8) & 1;
            self.at += 1;
            number | u64::from(value) << bit
        })
    }

    fn variable(&mut self, width: u64) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            number |= self.fixed(width - 1) << shift;
            shift += width - 1;
            if self.fixed(1) == 0 {
                return number;
            }
        }
    }
}
