// Redirects `/prefix` to `/prefix/`. Behind a proxy, the page's relative URLs resolve only with the final slash.
if (!location.pathname.endsWith("/")) location.replace(`${location.pathname}/${location.search}${location.hash}`);
