// Under a proxy's prefix, the page's files are found only from an address that ends with a slash.
if (!location.pathname.endsWith("/")) location.replace(`${location.pathname}/${location.search}${location.hash}`);
