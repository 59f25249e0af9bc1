//! The pictures that a browser draws. No rule reads them, and they are not in the legend.

use serde::Serialize;

use super::*;
use crate::toml_file::unknown_name;

const SIDES: [usize; 4] = [16, 24, 32, 48];
const MAX_PICTURES: usize = 4;
const MAX_RAMPS: usize = 6;
const SHADES: usize = 4;
/// The ramp that is made from the colour of whatever is drawn.
const OWN_RAMP: &str = "own";
/// The pixels that need no ramp: transparent, ink and white.
const PLAIN_PIXELS: [char; 3] = ['.', '#', '*'];

/// Shades of one colour, from dark to light.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ramp {
    colors: [Rgb; SHADES],
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sprite {
    /// The sprite that supplies whichever fields this one leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<Ref<Sprite>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pixels: Option<Pixels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ramps: Option<Vec<Kind>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<Form>,
    /// Whether the pictures are frames in time. Otherwise each cell picks one.
    #[serde(skip_serializing_if = "Option::is_none")]
    animated: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Figure,
    Ground,
    Decal,
    Pool,
    Wall,
    Door,
    Line,
}

/// Pictures of one size. It is written as rows of letters, with a space between two pictures.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
struct Pixels {
    width: usize,
    /// Each is all of its rows, run together.
    pictures: Vec<String>,
}

impl TryFrom<String> for Pixels {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let rows: Vec<Vec<&str>> = text.trim().lines().map(|row| row.split_whitespace().collect()).collect();
        let first = rows.first().ok_or("the sprite has no pixels")?;
        let (width, count) = (first[0].chars().count(), first.len());
        let is_like_first =
            |row: &Vec<&str>| row.len() == count && row.iter().all(|it| it.chars().count() == width);
        if let Some(index) = rows.iter().position(|row| !is_like_first(row)) {
            return Err(format!("row {} of the pixels is not as wide as the first", index + 1));
        }
        if !SIDES.contains(&width) || !SIDES.contains(&rows.len()) {
            return Err(format!("this picture is {width} by {}; each side is 16, 24, 32 or 48", rows.len()));
        }
        if count > MAX_PICTURES {
            return Err(format!("a sprite has {MAX_PICTURES} pictures at most"));
        }
        Ok(Self {
            width,
            pictures: (0..count).map(|nth| rows.iter().map(|row| row[nth]).collect()).collect(),
        })
    }
}

impl Def for Ramp {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        match context.id.as_str() {
            OWN_RAMP => {
                Err(context.error("the ramp `own` is made from each thing's colour, so it cannot be defined"))
            }
            _ => Ok(()),
        }
    }
}

impl Def for Sprite {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        // The content's entry may have been detached from its base since it was parsed.
        let sprite = context.content.sprites.get(context.id).map_or(self, Arc::as_ref);
        sprite.check(context.content).map_err(|message| context.error(message))
    }
}

impl Sprite {
    fn check(&self, content: &Content) -> Result<(), String> {
        let base = match (&self.like, &self.pixels) {
            (None, Some(_)) => self,
            // An unknown id has been reported already.
            (Some(like), None) => match content.get(like) {
                Some(base) => base,
                None => return Ok(()),
            },
            _ => return Err("a sprite needs either `pixels` or `like`".into()),
        };
        let pixels = base.pixels.as_ref().ok_or("`like` must name a sprite that has `pixels` of its own")?;
        let ramps = self.ramps.as_deref().or(base.ramps.as_deref()).unwrap_or_default();
        if ramps.len() > MAX_RAMPS {
            return Err(format!("a sprite has {MAX_RAMPS} ramps at most"));
        }
        if let Some(id) = ramps.iter().find(|id| id.as_str() != OWN_RAMP && !content.ramps.contains_key(*id))
        {
            return Err(unknown_name(
                "ramp",
                id.as_str(),
                content.ramps.keys().map(Kind::as_str).chain([OWN_RAMP]),
            ));
        }
        let letters = 'a'..char::from(b'a' + (ramps.len() * SHADES) as u8);
        let is_known = |pixel: &char| letters.contains(pixel) || PLAIN_PIXELS.contains(pixel);
        match pixels.pictures.iter().flat_map(|picture| picture.chars()).find(|pixel| !is_known(pixel)) {
            Some(pixel) => Err(format!(
                "the pixel {pixel:?} has no colour; the first of `ramps` has the letters a to d, the second e to h, and so on"
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn base(&self) -> Option<&Kind> {
        self.like.as_ref().map(Ref::id)
    }
}

impl Content {
    /// Copies the pixels of each of `bases` into the sprites that are `like` it. A pack that redraws a base
    /// then changes no other sprite.
    pub(in crate::content) fn detach_sprites_from(&mut self, bases: &BTreeSet<&Kind>) {
        let detach = |(id, sprite): (&Kind, &Arc<Sprite>)| {
            let base = self.sprites.get(sprite.base().filter(|base| bases.contains(base))?)?;
            let (ramps, form) = (sprite.ramps.clone().or(base.ramps.clone()), sprite.form.or(base.form));
            let (pixels, animated) = (base.pixels.clone(), sprite.animated.or(base.animated));
            Some((id.clone(), Arc::new(Sprite { like: None, pixels, ramps, form, animated })))
        };
        let detached: Vec<_> = self.sprites.iter().filter_map(detach).collect();
        self.sprites.extend(detached);
    }

    /// Every ramp and sprite, as JSON for a browser.
    pub fn sprite_sheet(&self) -> &str {
        self.sprite_sheet
            .get_or_init(|| serde_json::json!({ "ramps": self.ramps, "sprites": self.sprites }).to_string())
    }
}
