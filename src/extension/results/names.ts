/** The manifest's activation events use these too. */
export const PANEL_TYPE = 'totalSort.panel';
export const SCHEME = 'total-sort';
