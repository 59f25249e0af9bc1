use protocol::View;

use super::entities::{entity_view, is_merchant_among};
use super::party_sheets_and_hazards::{hazards_view, party_view, sheet};
use super::route::route_view;
use crate::rules::sight;
use crate::world::Game;

impl Game {
    /// Builds the whole view afresh. A [`ViewCache`](super::ViewCache) is far cheaper for each step.
    pub fn view(&self) -> View {
        let mut view = View::new(self.floor.known_tiles.clone());
        (view.rev, view.status, view.depth) = (self.rev, self.status, self.floor.depth);
        (view.shown, view.legend) = (self.sight.shown.clone(), self.sight.legend.clone());
        (view.party, view.route, view.hazards) = (party_view(self), route_view(self), hazards_view(self));
        view.party.sheets = self.world.heroes.iter().map(|(id, hero)| sheet(self, id, hero)).collect();
        let merchant_seen = is_merchant_among(self, sight::visible_monsters(self).map(|(id, _)| id));
        let ids = self.world.names.iter().map(|(id, _)| id);
        view.entities = ids.filter_map(|id| entity_view(self, id, merchant_seen)).collect();
        view
    }
}
