// Under a proxy's prefix, the page's relative URLs resolve only if its path ends with a slash.
if (!location.pathname.endsWith("/")) location.replace(`${location.pathname}/${location.search}${location.hash}`);
