//! Ids, layers and results as JavaScript's numbers.

use raygeom::{MapHit, ObjectId};
use serde_json::{Value, json};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

thread_local! {
    static OUTPUT: [Cell<f64>; 16] = const { [const { Cell::new(0.0) }; 16] };
}

/// Returns the address of the output buffer, which never moves.
#[wasm_bindgen(js_name = outputAddress)]
pub fn output_address() -> usize {
    OUTPUT.with(|output| output.as_ptr().addr())
}

/// Writes the start of the output buffer.
#[inline]
pub fn write(numbers: impl IntoIterator<Item = f64>) {
    OUTPUT.with(|output| output.iter().zip(numbers).for_each(|(cell, number)| cell.set(number)));
}

/// An id's low bits are its slot. The rest count how often that has been reused, so the first ids are 0, 1, 2 and so on.
pub const SLOT_BITS: u32 = 24;

#[inline]
pub fn number_of(id: ObjectId) -> f64 {
    (((id.to_bits() >> 32) - 1) << SLOT_BITS | id.index() as u64) as f64
}

/// Returns the id of a whole number that is not negative.
#[inline]
pub fn id_of(number: f64) -> Option<ObjectId> {
    let bits = (number >= 0.0).then_some(number as u64)?;
    ObjectId::from_bits(((bits >> SLOT_BITS) + 1) << 32 | bits & ((1 << SLOT_BITS) - 1))
}

/// JavaScript's bitwise operators give signed numbers, so a negative mask such as `~2` has every high bit.
#[inline]
pub fn mask_of(number: f64) -> u64 {
    if number < 0.0 { number as i64 as u64 } else { number as u64 }
}

/// Returns the numbers of a hit, in the order that `store.ts` reads them.
#[inline]
pub fn numbers_of(hit: &MapHit<'_>) -> [f64; 7] {
    let [x, y] = hit.point();
    let normal = hit.normal().as_dvec2();
    [
        number_of(hit.object),
        hit.distance.into(),
        x,
        y,
        normal.x,
        normal.y,
        hit.local.started_inside.into(),
    ]
}

/// Writes a hit to the output buffer, and returns whether there is one.
#[inline(always)]
pub fn write_hit(hit: Option<MapHit<'_>>) -> bool {
    hit.inspect(|hit| write(numbers_of(hit))).is_some()
}

pub fn convert_point([x, y]: [f64; 2]) -> Value {
    json!({"x": x, "y": y})
}
