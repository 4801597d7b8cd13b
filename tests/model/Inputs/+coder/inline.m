function inline(~)
end
