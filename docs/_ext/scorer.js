// How the search ranks its results. Headings come before the names of the API, or else "A*", which
// Sphinx reads as "a", would list every name with that letter first.
var Scorer = {
  title: 15,
  objNameMatch: 15,
  objPartialMatch: 6,
  objPrio: {},
  objPrioDefault: 2,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
