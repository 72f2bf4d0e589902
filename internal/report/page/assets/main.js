import { followAddress } from "./address.js";
import { restoreConversation } from "./conversation.js";
import { showChanges } from "./changes.js";
import { byId, data, offerCopies } from "./dom.js";
import { watchFilters } from "./filters.js";
import { grid } from "./grid.js";

const grids = data.suites.map(grid);
showChanges();
watchFilters((filters) => {
  grids.forEach(({ apply }) => apply(filters));
  byId("no-suite").hidden = grids.some(({ element }) => !element.hidden);
});
byId("grids").append(...grids.map(({ element }) => element));
byId("cases").hidden = grids.length === 0;
offerCopies(document.body);
followAddress(restoreConversation);
