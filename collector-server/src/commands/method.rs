//! The value of `--method`.

use std::str::FromStr;

use tapsight_data::attention::Method;
use tapsight_data::picture::PictureMethod;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AnyMethod {
    /// A method that reads a recording's boxes and input.
    OfInput(Method),
    /// A method that reads only a picture.
    OfPixels(PictureMethod),
}

impl FromStr for AnyMethod {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = Method::ALL.map(Method::name).into_iter();
        let names = Vec::from_iter(names.chain(PictureMethod::ALL.map(PictureMethod::name)));
        text.parse()
            .map(Self::OfInput)
            .or_else(|_| text.parse().map(Self::OfPixels))
            .map_err(|_| format!("expected one of {}, found {text:?}", names.join(", ")))
    }
}
