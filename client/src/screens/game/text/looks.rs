//! Describes entries of the legend.

use protocol::{Aim, Look, Shape};

use crate::ui::{ColoredText, TEXT};

pub(crate) fn about(look: Option<&Look>) -> ColoredText {
    look.iter().filter(|look| !look.about.is_empty()).map(|look| (look.about.to_string(), TEXT)).collect()
}

pub(super) fn aim_range(aim: &Aim) -> Option<String> {
    let shape = match aim.shape {
        Shape::Bolt => "bolt, ",
        Shape::Beam => "beam, ",
        Shape::Cone => "cone, ",
        _ => "",
    };
    match (aim.range, aim.radius) {
        (0, 0) => None,
        (0, radius) => Some(format!("{radius} around you")),
        (range, 0) => Some(format!("{shape}range {range}")),
        (range, radius) => Some(format!("{shape}range {range}, radius {radius}")),
    }
}
