return { remember = function() end }
